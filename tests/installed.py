"""Installs Inkling away from the checkout and plays the main loop: `python -m tests.installed`.

It does so from a wheel, and from the git URL of the last commit. The dependencies are this
environment's, so that torch is not fetched again.
"""

import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from tests.support import crowd
from tests.support.processes import Site

CHECKOUT = Path(__file__).parents[1].resolve()
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
DESIGN = {"items": 6, "trials": 6}


def install(source, folder):
    """The `inkling` command of a new environment. A path file brings no editable install along."""
    venv.create(folder)
    python = folder / "bin" / "python"
    subprocess.run([*PIP, "--python", python, "install", "--no-deps", source], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return [folder / "bin" / "inkling"]


def play(inkling, home):
    data = crowd.pen_data_only(home / "data")
    with Site(home, inkling=inkling, INKLING_DATA=data, PYTHONPATH="") as site:
        assert site.python("import turing; print(turing.__file__)").startswith(str(home))
        assert site.python("import inkling; print(inkling.__file__)").startswith(str(home))
        study = crowd.open_study(site, **DESIGN)
        with crowd.Crowd(site.url) as people:
            people.add(crowd.draw)
            people.add(crowd.judge, study, 0).result()
        assert len(people.answers) == DESIGN["trials"] and not people.discrepancies(site)

        researcher = crowd.Visitor(people)
        researcher.request("script", "/static/js/lib/pad.js")
        researcher.sign_in(site)
        assert b"Load" in researcher.request("dashboard", "/dashboard/").data


def main():
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT], check=True)
        [wheel] = Path(scratch).glob("*.whl")
        for name, source in {"wheel": wheel, "git URL": f"git+{CHECKOUT.as_uri()}"}.items():
            home = Path(tempfile.mkdtemp(dir=scratch))
            play(install(source, home / "venv"), home)
            print(f"Installed from the {name}: drew, judged and read the dashboard.")


if __name__ == "__main__":
    main()
