"""The power calculator: from a margin to judges and items."""

from django import forms
from django.http import HttpRequest, HttpResponse

from judging.admin.base import Form, page
from judging.admin.fields import Points
from judging.stats.power import DEFAULT_CLUSTERS, POWER, Controls, Spread, plans_for
from judging.stats.verdict import MARGIN

DEFAULTS = {
    "margin": MARGIN,
    "power": POWER,
    "trials": 49,
    "control_trials": Controls.trials,
    "control_level": Controls.level,
    "clusters": DEFAULT_CLUSTERS,
    "judge_spread": Spread.judges,
    "item_spread": Spread.items,
    "cluster_spread": Spread.clusters,
}


class PowerForm(Form):
    margin = Points(label="Equivalence margin (points)", min_value=0.5, max_value=49)
    power = Points(label="Chance that a perfect machine passes (%)", min_value=50, max_value=99.9)
    trials = forms.IntegerField(label="Trials for each judge", min_value=1, max_value=500)
    control_trials = forms.IntegerField(
        label="Control trials for each judge",
        min_value=0,
        max_value=40,
        help_text="A judge who does not beat chance on them is excluded.",
    )
    control_level = Points(
        label="Controls that a careful judge gets right (%)", min_value=50, max_value=100
    )
    judge_spread = Points(label="SD between judges (points)", min_value=0, max_value=30)
    item_spread = Points(label="SD between items (points)", min_value=0, max_value=30)
    clusters = forms.IntegerField(
        label="Alphabets or drawers",
        min_value=0,
        max_value=100_000,
        help_text="How many supply the items. Omniglot's evaluation set has 20 alphabets.",
    )
    cluster_spread = Points(label="SD between those (points)", min_value=0, max_value=30)


def calculator(request: HttpRequest) -> HttpResponse:
    defaults = {name: PowerForm.base_fields[name].prepare_value(v) for name, v in DEFAULTS.items()}
    form, plans = PowerForm(defaults | request.GET.dict()), []
    if form.is_valid():
        asked = form.cleaned_data
        spread = Spread(asked["judge_spread"], asked["item_spread"], asked["cluster_spread"])
        controls = Controls(asked["control_trials"], asked["control_level"])
        plans = plans_for(
            asked["trials"], asked["margin"], spread, asked["power"], asked["clusters"], controls
        )
    return page(request, "power", "Power calculator", form=form, plans=plans)
