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
        [result] = [each for each in cell.outputs if each.output_type == "execute_result"]
        assert ElementTree.fromstring(result.data["image/svg+xml"]).findall(".//{*}path")
    printed = "".join(each.get("text", "") for cell in cells for each in cell.outputs)
    assert "tee" in printed.splitlines()  # the class that was chosen
