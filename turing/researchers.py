"""Researchers' accounts. None has a password: each signs in by a link that works once."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.urls import reverse
from sesame.utils import get_query_string

from generation.ink.errors import InputError

OWNER = "owner"  # the account that `serve` makes for whoever runs it


def invite(name: str) -> str:
    """The path that signs `name` in, once."""
    return reverse("sign-in") + get_query_string(account(name))


def account(name: str) -> User:
    """The account, made if need be. The owner alone manages accounts and sees everything."""
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise InputError("A name is 1 to 150 letters, digits and @.+-_, with no spaces.") from None
    user = User.objects.filter(username__iexact=name).first() or User.objects.create_user(
        name, is_staff=True
    )
    if is_owner(user):  # whoever can run commands here runs the site, whatever the admin says
        user.is_active = user.is_superuser = True
        user.save(update_fields=["is_active", "is_superuser"])
    if not user.is_active:
        raise InputError(f"The account {user.username} is switched off; the owner can restore it.")
    return user


def is_owner(user: User) -> bool:
    return user.username.lower() == OWNER
