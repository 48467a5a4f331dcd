"""How many questions in ordinary words get an answer, and how many a wrong one.

python -m benchmarks.typed_questions [FILE...]
"""

import sys
import time
from pathlib import Path
from statistics import median

from tests.support.typed_questions import FOLDER, REFUSED, agrees, outcome, read


def main() -> None:
    for path in list(map(Path, sys.argv[1:])) or sorted(FOLDER.glob("*.txt")):
        answered = wrong = unanswerable = 0
        seconds = []
        for scene, question, label in read(path):
            start = time.process_time()
            answer, how = outcome(scene, question)
            seconds.append(time.process_time() - start)
            answered += answer != REFUSED
            unanswerable += label == REFUSED
            if not agrees(answer, label):
                wrong += answer != REFUSED
                print(f"{question}\n    labelled {label}; got {answer}: {how}")
        print(
            f"{path.name}: {len(seconds)} questions, {unanswerable} labelled as having no answer. "
            f"{answered} answered, {wrong} against their label. "
            f"Median {1000 * median(seconds):.0f} ms, longest {1000 * max(seconds[1:]):.0f} ms."
        )


if __name__ == "__main__":
    main()
