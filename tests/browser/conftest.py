"""Real browsers against a real `serve`. These tests reach the server only as a browser does."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.hands import PHONE, launch, lightest_chromium, visitors
from tests.support.processes import PATIENCE, served

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site with whatever public data this machine has."""
    with served(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="session")
def bare_site(tmp_path_factory):
    """The site with no public data, and so no demonstration study competing for the processor."""
    with served(
        tmp_path_factory.mktemp("bare"), INKLING_DATA=tmp_path_factory.mktemp("none")
    ) as bare:
        yield bare


@pytest.fixture(scope="module")
def playwright():
    """For a module only: Playwright's event loop would make later tests' queries fail."""
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    return launch(playwright, lightest_chromium())


@pytest.fixture
def new_page(browser):
    with visitors(browser) as open_page:
        yield open_page


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    """A touch screen 360 px wide, for `tap`, `swipe` and `draw_by_touch` in support/hands.py."""
    return new_page(**PHONE)
