import pytest
from django.contrib.auth.models import User

from generation.ink.errors import InputError
from tests.support.visitors import Browser
from turing.researchers import invite

pytestmark = pytest.mark.django_db


def test_only_the_owner_manages_the_site_and_nobody_has_a_password():
    invite("ada"), invite("Ada"), invite("owner")
    accounts = [
        (u.username, u.is_superuser, u.has_usable_password()) for u in User.objects.order_by("pk")
    ]
    assert accounts == [("ada", False, False), ("owner", True, False)]


@pytest.mark.parametrize("name", ["", "Ada Lovelace", "x" * 151])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError, match="A name is"):
        invite(name)


def test_switching_an_account_off_ends_its_links_and_its_session():
    browser = Browser()
    browser.get(invite("ada"))
    assert browser.get("/admin/").status_code == 200
    link = invite("ada")
    User.objects.update(is_active=False)
    assert browser.get("/admin/").status_code == 302
    assert Browser().get(link).status_code == 403


def test_guesses_are_throttled_even_without_cookies():
    guesses = [Browser(REMOTE_ADDR="guesser").get("/sign-in/?sesame=AAAA") for _ in range(31)]
    assert [guess.status_code for guess in guesses] == [403] * 30 + [429]
