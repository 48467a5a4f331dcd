import pytest
from django.contrib.auth.models import User

from generation.ink.errors import InputError
from judging.models import Study
from tests.judging.playing import plain_study
from tests.support.visitors import Browser
from turing import site_key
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
    browser.post(invite("ada"))
    assert browser.get("/admin/").status_code == 200
    link = invite("ada")
    User.objects.update(is_active=False)
    assert browser.get("/admin/").status_code == 302
    assert Browser().get(link).status_code == 403


def test_guesses_are_throttled_even_without_cookies():
    guesses = [Browser(REMOTE_ADDR="guesser").get("/sign-in/?sesame=AAAA") for _ in range(31)]
    assert [guess.status_code for guess in guesses] == [403] * 30 + [429]


def test_a_preview_neither_spends_the_link_nor_is_signed_in():
    link, previewer, ada = invite("ada"), Browser(), Browser()
    assert "Sign in as ada?" in previewer.get(link).text
    assert previewer.get("/dashboard/").status_code == 302
    assert Browser(enforce_csrf_checks=True).post(link).status_code == 403
    assert "Signed in as <b>ada</b>" in ada.post(link, follow=True).text
    assert previewer.post(link).status_code == 403


def test_a_researcher_s_class_goes_with_the_account_and_not_the_browser():
    lectern, laptop = Browser(), Browser()
    lectern.post(invite("ada"))
    projector = lectern.post("/class/").url
    pages = projector, f"{projector}slide/", f"{projector}drawings/"
    assert {lectern.get(page).status_code for page in pages} == {200}
    lectern.post("/sign-out/")
    assert {lectern.get(page).status_code for page in pages} == {404}
    lectern.post(invite("bob"))
    assert lectern.send(f"{projector}slide/", move="reveal").status_code == 404
    pen = f"/dashboard/pen/{Study.objects.get().collection_id}/"
    assert lectern.get(pen).status_code == 404
    laptop.post(invite("ada"))
    assert laptop.get(pen).status_code == 200
    assert laptop.get(projector).status_code == 200


def test_the_owner_switches_others_off_but_never_themselves():
    owner = Browser()
    owner.post(invite("owner"))
    invite("ada")
    for user in User.objects.all():
        owner.post(f"/admin/auth/user/{user.pk}/change/", {})  # every box unticked
    accounts = User.objects.order_by("pk").values_list("is_active", "is_superuser")
    assert list(accounts) == [(True, True), (False, False)]


def test_an_owner_who_was_switched_off_gets_back_in_from_the_command_line():
    User.objects.create_user("owner", is_staff=True, is_active=False)
    (browser := Browser()).post(invite("owner"))
    assert browser.get("/admin/auth/user/").status_code == 200


def test_a_new_key_is_refused_by_name_once_a_study_has_opened(settings):
    site_key.check()
    settings.SECRET_KEY = "changed before any study"
    site_key.check()
    plain_study()
    settings.SECRET_KEY = "changed after one"
    with pytest.raises(InputError, match=r"INKLING_SECRET_KEY or in .*secret-key"):
        site_key.check()
    site_key.check(accept_new=True)
    site_key.check()
