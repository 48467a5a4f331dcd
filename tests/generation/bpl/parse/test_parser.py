from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from generation.bpl.generative import image, token_level, type_level
from generation.bpl.generative.pauses import spaced
from generation.bpl.generative.prior import load_prior
from generation.bpl.generative.program import Attachment
from generation.bpl.generative.relations import attachment_densities
from generation.bpl.parse import ordering
from generation.bpl.parse.parser import QUICK, parse, parse_as_one_spline
from generation.bpl.parse.segmentation import segment
from generation.bpl.parse.skeleton import skeleton
from generation.bpl.parse.walks import Graph, neighbours, walk
from generation.bpl.parse.zoom import parsing_zoom
from generation.bpl.settings import VARIANTS
from generation.ink import datasets
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character, as_image, centred
from generation.ink.geometry import path_length
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from tests.generation.bpl.shapes import LETTERS, drawn, overlap, pictured
from tests.support.letters import letter, marks, photographed, word
from tests.support.strokes import agreement

PRIOR = load_prior()

point = st.tuples(st.floats(0, 104), st.floats(0, 104))
scribbles = st.lists(st.lists(point, min_size=1, max_size=4), min_size=1, max_size=4).map(
    Drawing.from_paths
)


@pytest.mark.parametrize(
    ("letter", "degrees"),
    [("T", [1, 1, 1, 3]), ("+", [1, 1, 1, 1, 4]), ("O", [2]), ("i", [0, 1, 1]), ("L", [1, 1])],
)
def test_the_skeleton_has_the_letter_s_ends_and_junctions(letter, degrees):
    assert sorted(skeleton(pictured(letter).mask).degrees) == degrees


@given(scribbles)
def test_walks_and_their_neighbours_are_unbroken_and_cover_every_line(drawing):
    graph = Graph(skeleton(as_character(drawing).mask))
    cover = walk(graph, np.random.default_rng(0))
    needed = {line for line in range(len(graph.lengths)) if not graph.is_spur(2 * line)}
    for each in (cover, *neighbours(graph, cover)):
        assert needed <= {step // 2 for trail in each for step in trail}
        for trail in each:
            assert [*map(graph.target, trail[:-1])] == [graph.sources[s] for s in trail[1:]]


def test_a_path_is_cut_at_its_corners():
    stroke = segment(spaced(np.array(LETTERS["Z"][0], float)), PRIOR.table)
    assert stroke.path[list(stroke.breaks)] == pytest.approx(np.array(LETTERS["Z"][0]), abs=2)


def test_the_beam_finds_the_order_that_trying_them_all_does():
    paths = [spaced(np.array(path, float)) for path in LETTERS["H"]]
    pairs = [(segment(path, PRIOR.table), segment(path[::-1], PRIOR.table)) for path in paths]

    def score(strokes):
        total, weights = PRIOR.stroke_count.log_prob(3), PRIOR.attachments
        for rank, stroke in enumerate(strokes):
            start = stroke.path[0]
            density = PRIOR.positions.at(start)[rank] * (weights[0] if rank else 1)
            for other in strokes[:rank]:
                near = attachment_densities(start, other.path, PRIOR.spreads.start)
                density += weights[1:] @ near / rank
            total += np.log(density) + stroke.score
            total += PRIOR.substroke_count(3).log_prob(stroke.substroke_count)
        lates = ((b.features - a.features) @ PRIOR.precedence for a, b in combinations(strokes, 2))
        return total - ordering.PRECEDENCE_WEIGHT * sum(max(late, 0) for late in lates)

    best = max(score(strokes) for order in permutations(pairs) for strokes in product(*order))
    assert next(ordering.arrangements(PRIOR, pairs)).score == pytest.approx(best)


@pytest.mark.parametrize("letter", ["T", "+", "L", "=", "i", "H"])
def test_plain_letters_are_parsed_as_they_are_written(rng, letter):
    best = parse(pictured(letter), PRIOR, rng)[0]
    _, [same_strokes], directions, _, _ = agreement(best.drawing, drawn(letter))
    assert same_strokes and all(directions)
    assert overlap(best.drawing, pictured(letter)) > 0.85


def test_a_z_in_one_stroke_is_as_likely_as_any_other_parse(rng):
    """It ties with a lift at the lower corner."""
    parses = parse(pictured("Z"), PRIOR, rng)
    whole = next(found for found in parses if len(found.token.strokes) == 1)
    _, [same_strokes], directions, _, _ = agreement(whole.drawing, drawn("Z"))
    assert same_strokes and all(directions) and whole.score > parses[0].score - 1


def test_the_stem_of_a_t_comes_second_and_begins_along_the_bar(rng):
    first, second = parse(pictured("T"), PRIOR, rng)[0].relations
    assert (first.kind, second.kind) == (Attachment.INDEPENDENT, Attachment.ALONG)
    assert second.spot == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("letter", ["T", "=", "H", "Z"])
def test_five_parses_draw_differently_and_come_best_first(rng, letter):
    parses = parse(pictured(letter), PRIOR, rng)
    ends = {np.round([path[[0, -1]] / 5 for path in p.token.paths]).tobytes() for p in parses}
    assert len(ends) == 5
    assert [p.score for p in parses] == sorted((p.score for p in parses), reverse=True)


def test_the_joint_is_the_sum_of_the_three_levels(rng):
    for found in parse(pictured("H"), PRIOR, rng):
        levels = type_level.log_prob(PRIOR, found.type)
        levels += token_level.log_prob(PRIOR.spreads, found.type, found.token)
        assert found.joint == pytest.approx(
            levels + image.log_prob(pictured("H").mask, found.token)
        )


def test_recorded_strokes_keep_an_unnatural_order_and_direction(rng):
    odd = Drawing.from_paths([path[::-1] for path in LETTERS["T"][::-1]])
    parses = parse(odd, PRIOR, rng)
    assert len({tuple(map(len, p.token.substrokes)) for p in parses}) == 5
    assert all(agreement(p.drawing, odd)[-1] == [True] for p in parses)


@given(scribbles, st.booleans())
def test_any_scribble_is_parsed_with_finite_scores(drawing, as_image):
    ink = as_character(drawing) if as_image else drawing
    [best] = parse(ink, PRIOR, np.random.default_rng(0), QUICK)
    assert np.isfinite([best.score, best.joint]).all()
    assert overlap(best.drawing, drawing) > 0.55


@pytest.mark.parametrize("letter", ["H", "=", "i"])
def test_one_spline_covers_the_ink_without_a_lift(rng, letter):
    prior = load_prior(VARIANTS["bpl-one-spline"])
    best = parse_as_one_spline(pictured(letter), prior, rng)[0]
    assert [len(stroke) for stroke in best.token.substrokes] == [1]
    assert as_character(best.drawing).mask[pictured(letter).mask].mean() > 0.85


def test_sixty_strokes_are_all_found(rng):
    dashes = [[(x, y), (x + 4, y + 2)] for x in range(8, 100, 16) for y in range(5, 100, 10)]
    for ink in (Drawing.from_paths(dashes), as_character(Drawing.from_paths(dashes))):
        assert len(parse(ink, PRIOR, rng)[0].token.strokes) == 60


@pytest.mark.parametrize("place", [(0, 0), (52, 30), (104, 104)])
def test_a_single_pixel_is_a_dot(rng, place):
    mask = np.zeros((105, 105), bool)
    mask[place[::-1]] = True
    [path] = parse(Picture.from_mask(mask), PRIOR, rng)[0].token.paths
    assert np.abs(path - place).max() < 4


def test_a_ragged_dot_is_not_trimmed_away(rng):
    mask = pictured("L").mask.copy()
    mask[13:18, 83:92] = mask[11:20, 88:92] = True
    for found in parse(Picture.from_mask(mask), PRIOR, rng):
        assert cdist(np.concatenate(found.token.paths), [(88, 15)]).min() < 4


@pytest.mark.parametrize(
    ("share", "cause"), [(0, "blank"), (1, "dense"), (0.05, "noisy"), (0.4, "noisy")]
)
def test_what_is_no_character_is_refused_with_the_cause(rng, share, cause):
    with pytest.raises(InputError, match=cause):
        parse(Picture.from_mask(rng.random((105, 105)) < share), PRIOR, rng)


@pytest.mark.parametrize("radius", [6, 12, 30])
def test_a_filled_disc_is_coloured_in(rng, radius):
    disc = Picture.from_mask(np.hypot(*(np.indices((105, 105)) - 52)) < radius)
    assert overlap(parse(disc, PRIOR, rng)[0].drawing, disc) > 0.8


def test_a_broad_pen_s_letter_is_still_its_centre_lines(rng):
    best = parse(rasterize(drawn("T"), pen_width=13), PRIOR, rng)[0]
    assert agreement(best.drawing, drawn("T"))[1] == [True]


@pytest.mark.parametrize("path", [[(20, 50), (1e12, 50)], [(10, 50), (95, 50)] * 200])
def test_a_line_that_is_endless_or_gone_over_and_over_is_parsed_from_its_picture(rng, path):
    best = parse(Drawing.from_paths([path]), PRIOR, rng)[0]
    assert [path_length(path) for path in best.token.paths] == pytest.approx([85], abs=4)


@pytest.mark.parametrize("capture", [lambda drawing: drawing, photographed])
def test_a_word_is_parsed_letter_by_letter(rng, capture):
    best = parse(centred(capture(word())), PRIOR, rng)[0].drawing
    found, wanted = (rasterize(d, 840, 0.6).mask for d in (best, centred(word())))
    assert marks(found)[0] == 10
    assert np.diff([path[:, 0].mean() for path in best.paths]).min() > -5  # from left to right
    assert cdist(best.points[:, :2], np.argwhere(wanted)[::5, ::-1] / 8).min(axis=1).max() < 2


def test_a_small_letter_keeps_its_bowl_open(rng):
    small = letter("P").fitted(12)
    for ink in (small, as_image(small)):
        best = parse(ink, PRIOR, rng)[0].drawing.fitted()
        assert overlap(best, letter("P").fitted()) > 0.6


@pytest.mark.data
def test_no_omniglot_drawing_or_image_is_zoomed():
    inks = [record.ink for record in datasets.background_strokes()]
    assert {parsing_zoom(ink) for ink in [*inks, *map(as_character, inks[::50])]} == {1}


@pytest.mark.data
def test_parses_overlap_an_alphabet_left_out_of_learning(rng):
    images = [r for r in datasets.background_images() if r.alphabet not in datasets.EIGHT]
    chosen = [record.ink for record in rng.choice(images, 30)]
    assert np.mean([overlap(parse(i, PRIOR, rng)[0].drawing, i) for i in chosen]) > 0.88
