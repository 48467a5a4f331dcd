"""The `inkling` command, which `manage.py` also runs."""

import atexit
import gc
import os
import sys

from django.core.management import execute_from_command_line, load_command_class

SUMMARIES = {
    "serve": "Run the site",
    "worker": "Run a worker for a deployed site",
    "invite": "Print a researcher's sign-in link",
    "backup": "Copy the embedded database, even while serving",
    "prune": "Remove old games and visitors' drawings",
    "study": "Make, build, open and export a study from a file",
    "data": "Download the public data, and say what is there",
    "parse": "Find how characters were drawn",
    "exemplars": "Draw new examples of characters",
    "invent": "Invent new characters",
    "classify": "Score one-shot classification runs",
    "judge": "Machine-judge models against people's drawings",
    "sheets": "Write blind trials for a reader, on paper or a vision model",
    "analyze": "Give ID levels and verdicts from a CSV of answers",
    "discover": "Find a formula for a column of a CSV",
    "ask": "Answer a question about a scene",
    "learn": "Train a shipped model again",
}
# These need no settings and no database, so they start without loading the site.
STANDALONE = dict.fromkeys(("analyze", "judge", "learn", "sheets"), "judging") | dict.fromkeys(
    ("data", "parse", "exemplars", "invent", "classify", "discover", "ask"), "generation"
)
COLLECT_EVERY = 20_000  # new objects; at Python's 700, collecting is a seventh of the start-up
STANDALONE_COLLECT_EVERY = 400_000  # more than a short command makes, and none minds a pause
INTERRUPTED = 130  # what a shell reports for Ctrl-C


def run() -> None:
    """`main`, in a process of its own. After a success, it skips Python's unloading of modules."""

    def leave() -> None:
        if has_succeeded:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)

    has_succeeded = False
    atexit.register(leave)  # ahead of the libraries' handlers, so that it runs after them
    main()
    has_succeeded = True


def main() -> None:
    gc.set_threshold(COLLECT_EVERY)
    # Our matrices are small. BLAS's spare threads would only spin, on the other workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    try:
        if name in ("-h", "--help"):
            print(_overview())
        elif name in STANDALONE:
            gc.set_threshold(STANDALONE_COLLECT_EVERY)
            load_command_class(STANDALONE[name], name).run_from_argv(sys.argv)
        else:
            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "turing.settings")
            execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # or else Python would spend 0.2 s collecting modules as it exits


def _overview() -> str:
    commands = "\n".join(f"  {name:<10} {summary}" for name, summary in SUMMARIES.items())
    return (
        "Inkling: a visual Turing test for handwriting.\n\n"
        f"usage: inkling COMMAND [--help]\n\n{commands}\n\n"
        "`inkling help` also lists Django's own commands."
    )
