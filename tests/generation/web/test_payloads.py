import json

import pytest
from django.test import RequestFactory
from hypothesis import given
from hypothesis import strategies as st

from generation.ink.errors import InputError
from generation.web.payloads import DrawingPayload, read_json
from tests.support.visitors import STROKES, Browser

SOUND = json.dumps({"strokes": STROKES, "pointer": "pen", "key": "k"}).encode()
VALUES = st.recursive(st.none() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=12)


def read(body):
    request = RequestFactory().post("/", body, "application/json")
    return read_json(request, DrawingPayload).drawing()


def read_or_refuse(body):
    try:
        assert abs(read(body).points).max() < float("inf")
    except InputError as error:
        assert len(str(error).splitlines()) == 1 and len(str(error)) < 200


@given(VALUES)
def test_any_value_is_a_drawing_or_a_one_line_refusal(strokes):
    read_or_refuse(json.dumps({"strokes": strokes, "key": "k"}).encode())


@given(st.integers(0, len(SOUND)), st.binary(max_size=3), st.integers(0, 3))
def test_any_damage_gives_a_drawing_or_a_one_line_refusal(place, inserted, dropped):
    read_or_refuse(SOUND[:place] + inserted + SOUND[place + dropped :])


@pytest.mark.parametrize(
    ("body", "cause"), [(b"[" * 10**6, "recursion"), (SOUND[:40], "EOF")], ids=["deep", "cut"]
)
def test_deep_and_truncated_json_are_refused(body, cause):
    with pytest.raises(InputError, match=cause):
        read(body)


def test_an_oversized_body_is_refused_unread():
    response = Browser().send("/draw/strokes/", strokes="x" * 5 * 2**20)
    assert (response.status_code, "too much" in response.json()["error"]) == (413, True)
