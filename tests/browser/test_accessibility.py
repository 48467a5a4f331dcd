"""axe-core finds no fault on any page, in light or dark, and no page is wider than a phone.

Nor does any call a model by its name for commands.
"""

import re
from functools import partial
from pathlib import Path

import pytest

from generation import registry
from tests.browser import tours
from tests.support.processes import served

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
ON_DATA = tours.study, tours.public_games
WIDTH = 360
SMALL = {"viewport": {"width": WIDTH, "height": 640}, "reduced_motion": "reduce"}
# Only the colours differ in the dark.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
# The others are plain words too.
FOR_COMMANDS = re.compile(
    "|".join(["hausdorff", *(e.name for e in registry.BUILT_IN if "-" in e.name)])
)
AUDIT = """async (rules) => {
  // The admin's theme reads the scheme only as the page loads.
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.querySelector("html[x-data]")?.classList.toggle("dark", isDark);
  const ending = document.getAnimations().filter((each) => each instanceof CSSTransition);
  ending.forEach((each) => each.finish());
  const { violations } = await axe.run({ ...rules, resultTypes: ["violations"] });
  return violations.map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`);
}"""

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not AXE.exists(), reason="axe-core is missing: run npm install"),
]


@pytest.fixture(scope="module")
def own_bare_site(tmp_path_factory):
    """The tours leave studies and background jobs, which other tests should not meet."""
    with served(home := tmp_path_factory.mktemp("toured"), INKLING_DATA=home) as running:
        yield running


def faults(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text())  # the content security policy would block a script tag
    found = []
    for scheme, rules in RULES.items():
        page.emulate_media(color_scheme=scheme)
        found += [f"{scheme}, {fault}" for fault in page.evaluate(AUDIT, rules)]
    page.emulate_media(color_scheme="light")
    if (width := page.evaluate("document.documentElement.scrollWidth")) > WIDTH:
        found.append(f"{width} px wide")
    return found + FOR_COMMANDS.findall(page.inner_text("body"))


def faults_along(tour, site, new_page):
    found, visited = [], set()
    for stop, page in tour(site, partial(new_page, **SMALL)):
        found += [f"{stop}: {fault}" for fault in faults(page)]
        visited.add(tours.page_at(page.url))
    return found + [f"never audited: {name}" for name in tours.PAGES[tour] - visited]


def test_the_audit_notices_a_fault_that_shows_only_in_the_dark(new_page):
    page = new_page(**SMALL)
    page.set_content(
        '<html lang="en"><title>Faint</title>'
        "<style>@media (prefers-color-scheme: dark) { h1 { color: #eee } }</style>"
        "<main><h1>Faint</h1></main>"
    )
    assert [fault.split(":")[0] for fault in faults(page)] == ["dark, color-contrast"]


@pytest.mark.parametrize("tour", [tour for tour in tours.PAGES if tour not in ON_DATA])
def test_pages_that_need_no_data(tour, own_bare_site, new_page):
    assert faults_along(tour, own_bare_site, new_page) == []


@pytest.mark.data
def test_pages_on_the_public_data(tmp_path, new_page):
    with served(tmp_path) as site:
        for tour in ON_DATA:
            assert faults_along(tour, site, new_page) == []
