from pathlib import Path
from xml.etree import ElementTree

import nbclient
import nbformat
import pytest

NOTEBOOK = Path(__file__).parents[2] / "docs" / "tour.ipynb"


@pytest.mark.pretrained
def test_the_notebook_runs_in_a_real_kernel_and_every_cell_shows_a_picture():
    notebook = nbclient.execute(nbformat.read(NOTEBOOK, 4))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        assert len(ElementTree.fromstring(cell.outputs[-1].data["image/svg+xml"])) > 1
    assert "tee\n" in [cell.outputs[0].get("text") for cell in cells]
