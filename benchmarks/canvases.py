"""People against other people on another canvas or in another format, and against a copier.

Each Omniglot character's drawers are split by chance, so all but the copier should be near 50%.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from generation.ink import datasets, svg
from generation.ink.omniglot import by_character
from judging.machine.comparison import compare
from judging.results import judge_report


def as_svg(groups, folder, scale, shift):
    for name, inks in groups.items():
        (folder / name).mkdir(parents=True)
        for number, ink in enumerate(inks):
            lines = "".join(f'<path d="{svg.polyline(path, 3)}"/>' for path in ink.paths)
            move = f"translate({shift} {shift}) scale({scale})"
            body = f'<g transform="{move}" fill="none" stroke="black">{lines}</g>'
            document = f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'
            (folder / name / f"{number}.svg").write_text(document)
    return folder


def painted(drawing, canvas, scale, shift, pen):
    """As Pillow draws it, which shares no code with our rendering."""
    image = Image.new("L", (canvas, canvas), "white")
    for path in drawing.paths:
        points = [tuple(point) for point in path * scale + shift]
        ImageDraw.Draw(image).line(points, "black", pen, "curve")
        for end in (points[0], points[-1]):
            ImageDraw.Draw(image).circle(end, (pen - 1) / 2, "black")
    return image


def shrunk(drawing):
    """In greys, as a small network would give it."""
    return painted(drawing, 512, 4, 46, 20).resize((64, 64), Image.Resampling.LANCZOS)


def each(groups, change):
    return {name: [change(ink) for ink in inks] for name, inks in groups.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "case", choices=("strokes", "mixed", "images"), help="people's are images in the last"
    )
    parser.add_argument("--prompts", type=int, default=100)
    parser.add_argument("-n", type=int, default=4, help="drawings on each side")
    parser.add_argument("--out", type=Path, help="write the report here")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    options = parser.parse_args()
    rng, prompts, people, others = np.random.default_rng(options.seed), {}, {}, {}
    characters = list(by_character(datasets.background_strokes()).values())
    for index in rng.permutation(len(characters))[: options.prompts]:
        name = f"{characters[index][0].alphabet}-character{index}"
        prompts[name], *inks = (characters[index][n].ink for n in rng.permutation(20))
        people[name], others[name] = inks[: options.n], inks[-options.n :]
    with tempfile.TemporaryDirectory() as folder:
        machines = {
            "strokes, 256 px": each(others, lambda ink: ink.moved(256 / 105, (40, -900))),
            "SVG, 1,000 px": as_svg(others, Path(folder), 9.5, 300),
            "a copier": {name: [ink] * options.n for name, ink in prompts.items()},
        }
        if options.case != "strokes":
            images = {"images, 400 px": each(others, lambda ink: painted(ink, 400, 2.4, 100, 5))}
            if options.case == "mixed":
                machines = images | {"images, 64 px": each(others, shrunk)}
            else:
                machines = images | {"strokes, 256 px": machines["strokes, 256 px"]}
        if options.case == "images":
            people = each(people, lambda ink: painted(ink, 140, 1, 17, 3))
        rows = compare(people, machines, prompts=prompts)
    print(judge_report.text(rows))
    for row in rows:
        print(row.model, row.as_json()["levels"])
    if options.out:
        judge_report.write(rows, "Omniglot", options.out)


if __name__ == "__main__":
    main()
