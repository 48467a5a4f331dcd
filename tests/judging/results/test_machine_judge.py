"""The dashboard and the methods quote the machine judge's level only if its controls passed."""

import pytest
from django.utils.html import escape

from judging.machine.report import AFFINE, PEOPLE, Control, Report
from judging.stats.level import id_level
from tests.judging.playing import plain_study
from tests.judging.reading import Owner
from tests.support.simulated import researcher


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("right", "failed", "awaited", "words"),
    [
        (87, None, (), "from people's: it picked the machine's in 87.0% of 100 trials"),
        (53, None, (), "could not tell"),
        (87, PEOPLE, (), "no verdict, because the control “People against people” failed"),
        (53, AFFINE, (), "no verdict, because the control “Affine copies” failed"),
        (87, AFFINE, (), "its score may be too low"),
        (87, None, (AFFINE,), "its controls have not all run"),
    ],
)
def test_the_dashboard_and_the_methods_say_the_same(right, failed, awaited, words):
    controls = tuple(Control(name, 0.7, "", name != failed) for name in (PEOPLE, AFFINE))
    level = id_level([n < right for n in range(100)])
    report = Report({"statistics": level}, (), True, "", controls, awaited)
    owner = Owner(study := plain_study(owner=researcher("ada")))
    study.conditions.update(examination=report.as_json())
    page, methods = owner.dashboard().text, owner.download()["methods.txt"].decode()
    assert words in report.verdict
    for sentence in (report.verdict, *(control.meaning for control in report.failed)):
        assert sentence in methods and escape(sentence) in page
    assert (f"{right}.0%" in methods) == (not failed and not awaited)
