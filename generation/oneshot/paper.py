"""The one-shot table of Lake, Salakhutdinov and Tenenbaum (2015), to print beside ours."""

from dataclasses import dataclass

from generation.abilities import Classifier
from generation.bpl import model as bpl
from generation.oneshot.hausdorff import Hausdorff
from generation.oneshot.runs import Result

PEOPLE = 0.045


@dataclass(frozen=True)
class Row:
    """A model, with the paper's error rate on its 400 trials where we have it."""

    model: str
    published: float | None

    def load(self) -> Classifier:
        """A copy of its own, so that the images that it remembers are freed after its row."""
        return Hausdorff() if self.model == "hausdorff" else bpl.load(self.model)

    def line(self, result: Result) -> str:
        return _line(self.model, f"{self.published:.1%}" if self.published else "", str(result))


def _line(name: str, published: str, ours: str) -> str:
    return f"{name:22}{published:>7}  {ours}".rstrip()


HEADING = "\n".join([_line("", "Paper", "Ours"), _line("People", f"{PEOPLE:.1%}", "")])
ROWS = (
    Row("bpl-2015", 0.033),
    Row("bpl-no-token-learning", 0.110),
    Row("bpl-one-spline", 0.140),
    Row("bpl-2015-five-a", 0.043),
    Row("bpl-2015-five-b", 0.040),
    Row("hausdorff", 0.388),
    Row("bpl-no-type-learning", None),
    Row("bpl-affine", None),
)
