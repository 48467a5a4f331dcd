"""CPU seconds to read doodles in each format, from Python: a few, and many."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

import inkling
from generation.ink import svg

COUNTS = 10, 1800


def offsets(drawing):
    points = drawing.points[:, :2]
    lifts = np.zeros(len(points))
    lifts[np.cumsum([len(stroke) for stroke in drawing.strokes]) - 1] = 1
    return np.column_stack([np.diff(points, axis=0, prepend=0), lifts])


def document(paths):
    body = "".join(f'<path d="{d}"/>' for d in paths)
    return f'<svg viewBox="0 0 2000 2000" fill="none" stroke="black">{body}</svg>'


def curves(path):
    """A cubic for every three points."""
    pairs = [f"{x:.1f} {y:.1f}" for x, y in path[: 1 + (len(path) - 1) // 3 * 3]]
    return f"M{pairs[0]}C{' '.join(pairs[1:] or pairs * 3)}"


def inkml(drawing):
    traces = (",".join(f"{x:.1f} {y:.1f}" for x, y in path) for path in drawing.paths)
    return f"<ink>{''.join(f'<trace>{trace}</trace>' for trace in traces)}</ink>"


TEXTS = {
    "lines.svg": lambda drawing: document(map(svg.polyline, drawing.paths)),
    "curves.svg": lambda drawing: document(map(curves, drawing.paths)),
    "traces.inkml": inkml,
    "stroke-3.json": lambda drawing: json.dumps(offsets(drawing).round(1).tolist()),
}


def written(drawings, folder):
    """The path of the drawings in each format."""
    drawings.save(folder / "quick-draw.ndjson")
    np.savez(folder / "stroke-3.npz", *map(offsets, drawings))
    for name, text in TEXTS.items():
        (folder / name).mkdir()
        for number, drawing in enumerate(drawings):
            (folder / name / f"{number}{Path(name).suffix}").write_text(text(drawing))
    return sorted(folder.iterdir())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("doodles", type=Path, help="1,800 drawings or more, as strokes")
    doodles = inkling.read(parser.parse_args().doodles)
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            for path in written(doodles[:count], Path(folder)):
                start = time.process_time()
                assert len(inkling.read(path)) == count
                print(f"{count:5} {path.name:18} {time.process_time() - start:.3f} s")
    print(f"{np.mean([len(d.points) for d in doodles[:count]]):.0f} points in a drawing")


if __name__ == "__main__":
    main()
