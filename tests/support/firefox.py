"""An ordinary Firefox, driven by Mozilla's Marionette. Playwright needs its own build of it."""

import shutil

from marionette_driver import By
from marionette_driver.marionette import Marionette

from tests.support.hands import in_box
from tests.support.processes import PATIENCE, free_port, until

PREFERENCES = {
    "dom.ipc.processPrelaunch.enabled": False,  # spare processes, for tabs that are never opened
    "network.dns.disabled": True,  # or it would call Mozilla's servers; the site is at 127.0.0.1
    "network.proxy.type": 0,
}
HAS_TEXT = "document.querySelector(arguments[0])?.textContent.includes(arguments[1])"


class Firefox:
    def __init__(self, folder):
        self.log = folder / "firefox.log"
        self.driver = Marionette(
            bin=shutil.which("firefox"),
            app="fxdesktop",
            port=free_port(),
            headless=True,
            prefs=PREFERENCES,
            workspace=str(folder),
            gecko_log=str(self.log),
            startup_timeout=PATIENCE,
        )

    def __enter__(self):
        self.driver.start_session()
        return self

    def __exit__(self, *_):
        self.driver.cleanup()

    def goto(self, url):
        self.driver.navigate(url)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", arguments, sandbox=None)

    def wait_for(self, selector, text=""):
        until(lambda: self.evaluate(HAS_TEXT, selector, text), f"{selector} {text}")

    def find(self, selector):
        self.wait_for(selector)
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def count(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def click(self, selector):
        self.find(selector).click()

    def draw(self, strokes):
        box = self.evaluate("arguments[0].getBoundingClientRect()", self.find("[data-pad] > svg"))
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for corners in strokes:
            first, *rest = (map(round, in_box(box, *point)) for point in corners)
            mouse.pointer_move(*first).pointer_down()
            for place in rest:
                mouse.pointer_move(*place, duration=80)
            mouse.pointer_up()
        mouse.perform()

    def errors(self, origin):
        """The script errors so far on a site's pages, which Firefox writes to its log."""
        lines = self.log.read_text().splitlines()
        return [line for line in lines if line.startswith(f"JavaScript error: {origin}")]
