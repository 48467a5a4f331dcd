"""The design form leads with a few settings, and folds the rest."""

import re

import pytest

from judging import presets, starts
from judging.admin.design import DesignForm
from judging.studies import lifecycle

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("test", "start"), [("exemplars", "own"), ("sketches", "collection"), ("one-shot", "")]
)
def test_only_a_fold_with_an_error_is_open(test, start, admin_client, admin_user):
    study = lifecycle.create(admin_user, "A study", test, *starts.begin(presets.find(test), start))
    address = f"/admin/judging/study/{study.pk}/design/"
    leading, *folds = admin_client.get(address).text.split('<details class="panel fold"')
    assert len(re.findall('class="entry ', leading)) <= 6
    assert folds and not any(fold.startswith(" open") for fold in folds)

    sent = {field.name: field.value() for field in DesignForm(study) if field.value() is not None}
    page = admin_client.post(address, sent | {"done": "not a code!"}).text
    assert re.findall(r'fold" open>\s*<summary><b>(.*?)<', page) == ["Recruiting"]
