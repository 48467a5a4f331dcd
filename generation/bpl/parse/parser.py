"""Inference: the programs that best explain an image, or a person's recorded strokes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

import numpy as np

from generation.bpl.generative import image, pauses, relations, spline, token_level, type_level
from generation.bpl.generative.primitives import FlatPrimitives
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, Parse, StrokeToken, StrokeType, Token
from generation.bpl.parse.fitting import fit
from generation.bpl.parse.one_spline import single_spline, tours
from generation.bpl.parse.ordering import Layout
from generation.bpl.parse.search import search
from generation.bpl.parse.segmentation import MISS_COST, Stroke, cut_again, label, segment
from generation.bpl.parse.skeleton import skeleton
from generation.bpl.parse.walks import Graph
from generation.bpl.parse.zoom import into_frame, left_to_right, out_of_frame, parsing_zoom
from generation.bpl.settings import Settings
from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import CENTRE, FRAME, MAX_STROKES, Drawing
from generation.ink.errors import InputError
from generation.ink.extent import Extent
from generation.ink.framing import as_character, magnified
from generation.ink.geometry import ink_length, resample
from generation.ink.picture import Ink
from generation.ink.raster import PEN_WIDTH

MOST_LINES = 500  # between a skeleton's ends, junctions and corners
USUAL_LENGTH = 800.0  # px of strokes; a longer drawing may go over its ink this many times:
MOST_RETRACING = 2.0
PIXELS_PER_ERROR = 20  # a line that is slightly off gets about this many pixels wrong together
COURSE_POINTS, SAME_COURSE = 8, 5.0  # strokes are the same if this many points are within 5 px
TOURS_PER_PARSE = 4
SHORTEST_HALF = 3  # points
CLOSE_MISS_COST = 4.0  # chosen on left-out alphabets


@dataclass(frozen=True)
class Effort:
    """A budget in steps, so that the result does not depend on the machine's speed."""

    parses: int = 5  # how many to return, at most
    tries: int = 150  # ways of covering the skeleton to score
    steps: int = 30  # of each parse's continuous fit
    miss_cost: float = MISS_COST  # more buys more sub-strokes, which follow the ink more closely


FULL = Effort()
QUICK = Effort(parses=1, tries=50, steps=20)


def parse(ink: Ink, prior: Prior, rng: np.random.Generator, effort: Effort = FULL) -> list[Parse]:
    """Distinct parses, best first. Recorded strokes keep their order and direction.

    A word or a fine drawing is parsed at a larger scale, and its `joint` leaves out the image.
    Only the very simplest ink, such as a dot, has fewer than `effort.parses`.
    Raises InputError for ink that is blank, solid or too intricate to be a character.
    """
    if (zoom := parsing_zoom(ink)) > 1:
        mask = magnified(ink, zoom)
        # A drawing that is coloured in has no detail to keep.
        if (paths := _recorded_paths(ink, mask, zoom)) or not isinstance(ink, Drawing):
            layouts = _layouts(paths, mask, prior, rng, effort)
            if not paths and Extent.of(ink).is_word:
                layouts = [*map(left_to_right, layouts)]
            return _best_first(_unfitted(x, zoom, prior) for x in _several(layouts, prior, effort))
    mask = as_character(ink).mask
    layouts = _layouts(_recorded_paths(ink, mask), mask, prior, rng, effort)
    return _best_first(
        _refine([*map(_controls, layout.strokes)], layout.score, mask, prior, effort.steps)
        for layout in _several(layouts, prior, effort)
    )


def parse_closely(
    ink: Ink, prior: Prior, rng: np.random.Generator, effort: Effort = FULL
) -> list[Parse]:
    """As `parse`, for the paper's model, which pays in full for each pixel that it misses."""
    return parse(ink, prior, rng, replace(effort, miss_cost=CLOSE_MISS_COST))


def parse_as_one_spline(
    ink: Ink, prior: Prior, rng: np.random.Generator, effort: Effort = FULL
) -> list[Parse]:
    """As `parse`, for the lesion in which the pen never lifts. Recorded strokes have one parse."""
    mask = as_character(ink).mask
    if paths := _recorded_paths(ink, mask):
        routes = [np.concatenate(paths)]
    else:
        routes = tours(graph_of(mask), TOURS_PER_PARSE * effort.parses, rng)[: effort.parses]
    splines = (single_spline([route]) for route in routes)
    return _best_first(
        _refine([controls], controls.size * FlatPrimitives.LOG_DENSITY, mask, prior, effort.steps)
        for controls in splines
    )


def parser(settings: Settings) -> Callable[..., list[Parse]]:
    """The one that this variant parses with."""
    if not settings.compositional:
        return parse_as_one_spline
    return parse if settings.token == "learned" else parse_closely


def _layouts(
    paths: list[Floats], mask: Mask, prior: Prior, rng: np.random.Generator, effort: Effort
) -> list[Layout]:
    """Ways to cut the recorded `paths` or, with none, to cover the image."""
    if paths:
        strokes = [segment(path, prior.table, effort.miss_cost) for path in paths]
        return [Layout(strokes, sum(stroke.score for stroke in strokes))]
    found = search(graph_of(mask), prior, effort.tries, effort.miss_cost, rng)
    if not (layouts := [layout for layout in found if len(layout.strokes) <= MAX_STROKES]):
        raise InputError(f"The image is too intricate: it takes over {MAX_STROKES} strokes.")
    return layouts


def _several(layouts: list[Layout], prior: Prior, effort: Effort) -> Iterator[Layout]:
    finer = _finer(layouts[0], prior, effort.miss_cost)
    return islice(chain(_distinct(layouts), finer), effort.parses)


def _unfitted(layout: Layout, zoom: float, prior: Prior) -> Parse:
    """The parse of a layout at `zoom` times the frame's size, whose affine brings it back.

    There is no fit to pixels, since the ink model knows only the frame, where the ink is a blot.
    """
    character, token = program_of([*map(_controls, layout.strokes)], prior)
    program = _program_log_prob(prior, character, token)
    return Parse(character, into_frame(token, zoom), layout.score, program)


def _best_first(parses: Iterable[Parse]) -> list[Parse]:
    return sorted(parses, key=lambda parse: -parse.score)


def graph_of(mask: Mask) -> Graph:
    """The lines of some ink, if they are few enough to be a character."""
    lines = skeleton(mask)
    dots = lines.degrees.count(0)
    loose_ends = sum(degree % 2 for degree in lines.degrees)
    if len(lines.edges) + dots > MOST_LINES or dots + loose_ends // 2 > MAX_STROKES // 2:
        raise InputError(
            f"The image has {len(lines.edges) + dots:,} separate lines and specks: "
            "it is too noisy or intricate to be one character."
        )
    return Graph(lines)


def _recorded_paths(ink: Ink, mask: Mask, zoom: float = 1.0) -> list[Floats]:
    """A drawing's strokes with points about 1 px apart, if they are worth following.

    Strokes that colour a shape in, or run far off the page, say less than their picture does.
    """
    if not isinstance(ink, Drawing) or np.abs(ink.points[:, :2] - CENTRE).max() > FRAME:
        return []
    paths = out_of_frame(ink.paths, zoom)
    if ink_length(paths) > max(USUAL_LENGTH, MOST_RETRACING * mask.sum() / PEN_WIDTH):
        return []
    return [pauses.spaced(path) for path in paths]


def _refine(strokes: Sequence[Floats], score: float, mask: Mask, prior: Prior, steps: int) -> Parse:
    """Fit strokes, as (n, k, 2) control points, to the image, and find their likeliest type."""
    character, token = program_of(fit(strokes, image.signs(mask), steps), prior)
    wrong = np.mean((image.probabilities(token) > 0.5) != mask)
    token = replace(token, flip=float(np.clip(wrong, *token_level.FLIP_RANGE)))
    pixels = image.log_prob(mask, token)
    joint = _program_log_prob(prior, character, token) + pixels
    return Parse(character, token, score + pixels / PIXELS_PER_ERROR, float(joint))


def _program_log_prob(prior: Prior, character: CharacterType, token: Token) -> float:
    return type_level.log_prob(prior, character) + token_level.log_prob(
        prior.spreads, character, token
    )


def program_of(strokes: Sequence[Floats], prior: Prior) -> tuple[CharacterType, Token]:
    """The token that has these control points, and the type that is likeliest to have made it."""
    types: list[StrokeType] = []
    tokens: list[StrokeToken] = []
    for controls in strokes:
        shapes, scales = spline.normalise(controls)
        start = spline.basis(2, controls.shape[1])[0] @ controls[0]
        relation = relations.likeliest(prior, start, tokens)
        z = label(shapes[:, : spline.CONTROL_POINTS], scales, prior.table)
        ideal = prior.primitives.likeliest_shapes(z, shapes, prior.spreads.shape)
        types.append(StrokeType(z, ideal, scales, relation))
        tokens.append(StrokeToken(shapes, scales, start, relation.spot))
    return CharacterType(tuple(types)), Token(tuple(tokens))


def type_of(paths: Sequence[Floats], prior: Prior, settings: Settings) -> CharacterType:
    """The likeliest type of some (n, 2) paths, in their own order and direction."""
    if not settings.compositional:
        return program_of([single_spline(paths)], prior)[0]
    return program_of([_controls(segment(pauses.spaced(p), prior.table)) for p in paths], prior)[0]


def _distinct(layouts: Iterable[Layout]) -> Iterator[Layout]:
    """Without those whose pen takes much the same course as an earlier one's."""
    seen: list[Floats] = []
    for layout in layouts:
        course = np.array([resample(stroke.path, COURSE_POINTS) for stroke in layout.strokes])
        if all(len(c) != len(course) or np.abs(c - course).max() > SAME_COURSE for c in seen):
            seen.append(course)
            yield layout


def _finer(layout: Layout, prior: Prior, miss_cost: float) -> Iterator[Layout]:
    """The layout with its longest sub-stroke halved, again and again."""
    while True:
        strokes = list(layout.strokes)
        pieces = ((b - a, i, a) for i, s in enumerate(strokes) for a, b in pairwise(s.breaks))
        length, i, start = max(pieces)
        if length < 2 * SHORTEST_HALF:
            return
        strokes[i] = cut_again(strokes[i], start + length // 2, prior.table, miss_cost)
        yield (layout := Layout(strokes, layout.score + strokes[i].score - layout.strokes[i].score))


def _controls(stroke: Stroke) -> Floats:
    return np.array([pauses.controls(stroke.path[a : b + 1]) for a, b in pairwise(stroke.breaks)])
