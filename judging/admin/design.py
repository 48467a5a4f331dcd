"""The form for a study's design. The design has the limits, and the form reports them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from pydantic import ValidationError

from generation import registry
from generation.ink.errors import InputError
from judging import presets
from judging.admin import sections
from judging.admin.base import WIDGETS, Form, page
from judging.admin.fields import Lines, Points, Quiz, Text
from judging.admin.sections import CODES, Section
from judging.design import UPLOAD, Design, Exclusions
from judging.models import Condition, Study
from judging.studies import lifecycle
from judging.studies.checks import SettingError

PEOPLE_SOURCES = {
    "omniglot": "Omniglot's evaluation alphabets",
    "omniglot-background": "Omniglot's background alphabets (our models learned from them)",
    "2015": "The 2015 drawers, as pen strokes",
    "2015-images": "The 2015 drawers, as the original images",
}
COLLECTED = "collection:"  # before a collection's id, among the choices of people
LONGEST_NAME = Condition._meta.get_field("name").max_length
CODE_RULE = "A code is up to 32 letters and digits."
ACCURACY_LABELS = {
    "items": "Items in all",
    "trials": "Trials for each participant",
    "judges": "Participants",
}
COLLECTION_LABELS = {
    "people": "Prompts from",
    "words": "Words to ask for, one a line",
    "items": "Prompts in all",
    "judges": "Drawers",
}
PROMPT_KINDS = {
    "image": "An image of ink",
    "images": "Several images of ink",
    "photo": "A photo, in colour",
    "text": "A text",
    "none": "Nothing",
}
OMNIGLOT_PROMPTS = {
    "typical": "Each character's most typical drawing",
    "arbitrary": "An arbitrary one: targets whose names lack “-typical”",
}


class DesignForm(Form):
    title = forms.CharField(max_length=200)
    people = forms.ChoiceField(label="People's side")
    omniglot_prompt = forms.ChoiceField(
        label="Prompt, for Omniglot", choices=list(OMNIGLOT_PROMPTS.items())
    )
    prompt = forms.ChoiceField(
        label="Prompt, for uploaded people", choices=list(PROMPT_KINDS.items())
    )
    words = Lines(
        rows=3,
        label="Targets to use, of uploaded people",
        help_text="One word or target a line. Empty uses them all.",
    )
    new_models = Lines(
        rows=2,
        label="Add models of your own",
        help_text="One name a line. Each is a condition, for which you upload outputs.",
    )
    machines = forms.MultipleChoiceField(
        label="Other conditions", required=False, widget=forms.CheckboxSelectMultiple
    )
    items = forms.IntegerField(
        label="Items in each condition", help_text="At most. More items help more than more judges."
    )
    cells = forms.IntegerField(label="Drawings on each side")
    trials = forms.IntegerField(label="Trials for each judge")
    control_trials = forms.IntegerField(
        help_text="Extra trials with a plainly flawed machine. A pass needs judges who beat chance "
        "on them. With 0, random clicking looks like a perfect machine."
    )
    catch_trials = forms.IntegerField(help_text="Extra trials that say which one to pick.")
    feedback_every = forms.IntegerField(
        label="Trials between scores", help_text="0 shows nobody a score."
    )
    blank_ms = forms.IntegerField(label="Blank between trials (ms)")
    movie_ms = forms.IntegerField(label="Length of a movie (ms)")
    judges = forms.IntegerField(label="Judges in each condition")
    margin = Points(
        label="Equivalence margin (points)",
        min_value=0.1,
        max_value=49,
        help_text="The machine passes within 50% ± this.",
    )
    min_catch_accuracy = Points(
        label="Exclude under this % of catch trials right",
        required=False,
        min_value=0,
        max_value=100,
        help_text="An empty box turns a rule off.",
    )
    min_median_ms = forms.IntegerField(label="Exclude under this median time (ms)", required=False)
    max_same_side = Points(
        label="Exclude over this % on one side", required=False, min_value=50, max_value=100
    )
    prompts = forms.IntegerField(label="Prompts for each drawer")
    copies = forms.IntegerField(label="Drawings for each prompt")
    seconds_to_draw = forms.FloatField(required=False, help_text="Empty for no time limit.")
    consent = Text(help_text="Use the wording that your ethics board approved. Empty skips it.")
    instructions = Text()
    quiz = Quiz(
        rows=12, help_text="Below each question, “- ” starts a wrong option and “* ” the right one."
    )
    survey = Lines(rows=4, help_text="One question a line.")
    done = forms.CharField(label="Completion code", help_text="Paste each code from Prolific.")
    declined = forms.CharField(label="Code for refused consent")
    failed_quiz = forms.CharField(label="Code for two failed quizzes")
    full = forms.CharField(label="Code for a full or closed study")
    lapse_minutes = forms.IntegerField(label="Idle minutes before a place is refilled")
    count_unfinished_recruits = forms.BooleanField(
        label="Count Prolific participants who do not finish",
        required=False,
        help_text="Returning a study is withdrawing from it. Tick this only if your consent form "
        "says otherwise.",
    )

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, initial=_initial(study))
        self.study, self.test = study, presets.turing_tests().get(study.preset)
        layout: tuple[Section, ...]
        layout, labels, unused = sections.ACCURACY, ACCURACY_LABELS, set[str]()
        if test := self.test:
            is_judged, unused = study.rules.has_trials, _unused(study, test)
            layout = sections.JUDGING if is_judged else sections.COLLECTION
            labels = {} if is_judged else COLLECTION_LABELS
            self.initial["prompt"] = test.prompt_in(study.plan)
            self._offer("people", _people_choices(study, test))
            self._offer("machines", _machine_choices(test))
        self.layout = {
            section: [name for name in section.names if name not in unused] for section in layout
        }
        self.own_models = self._add_own_models()
        self.fields = {name: self.fields[name] for names in self.layout.values() for name in names}
        for name, field in self.fields.items():
            field.disabled = study.is_frozen
            if name in labels:
                field.label, field.help_text = labels[name], ""

    @property
    def parts(self) -> list[tuple[Section, list[forms.BoundField], bool]]:
        """Each section, with its fields and whether one of them has an error."""
        return [
            (section, [self[name] for name in names], any(name in self.errors for name in names))
            for section, names in self.layout.items()
        ]

    def save(self) -> bool:
        """Keep the design, or put what is wrong with it on the form. Says which it did."""
        try:
            with transaction.atomic():
                self._keep(self._design())
        except ValidationError as error:
            for fault in error.errors():
                name = next((str(part) for part in fault["loc"] if part in self.fields), None)
                message = CODE_RULE if name in CODES else fault["msg"]
                self.add_error(name, message.removeprefix("Value error, "))
        except SettingError as error:
            self.add_error(error.setting if error.setting in self.fields else None, str(error))
        except InputError as error:
            self.add_error(None, str(error))
        return not self.errors

    def _keep(self, design: Design) -> None:
        Study.objects.filter(pk=self.study.pk).update(title=self.cleaned_data["title"])
        former = self._former_names()
        is_as_before = former == {name: name for name in self.own_models.values()}
        if design != self.study.plan or not is_as_before:
            lifecycle.revise(self.study, design, None if is_as_before else former)

    def _design(self) -> Design:
        data = self.cleaned_data
        changes = {name: data[name] for name in Design.model_fields if name in data}
        changes["codes"] = {name: data[name] for name in CODES}
        if self.study.rules.has_trials:
            changes["exclusions"] = {name: data.get(name) for name in Exclusions.model_fields}
        if not self.test:
            return self.study.plan.but(**changes)
        changes["people_collection"] = None
        if data.get("prompt") == self.test.prompt:
            changes["prompt"] = None
        if data.get("people", "").startswith(COLLECTED):
            collection = int(data["people"].removeprefix(COLLECTED))
            changes |= {"people": "collection", "people_collection": collection}
        if self.study.rules.has_trials:
            changes["conditions"] = self._arms(self.test)
        return self.test.with_true_instructions(self.study.plan.but(**changes))

    def _arms(self, test: presets.TuringTest) -> list[dict[str, str]]:
        """Own models first, since the others are compared with the first condition."""
        names = {arm.machine: arm.name for arm in self.study.plan.conditions}
        typed = [
            *(self.cleaned_data[box] for box in self.own_models),
            *self.cleaned_data["new_models"],
        ]
        own = [{"name": name, "machine": UPLOAD} for name in typed if name]
        return own + [
            {"name": names.get(machine) or label[:LONGEST_NAME], "machine": machine}
            for machine, label in test.machines.items()
            if machine in self.cleaned_data["machines"]
        ]

    def _add_own_models(self) -> dict[str, str]:
        """A box for each, so that a rename is not taken for a swap. Gives each box's model."""
        own = [arm.name for arm in self.study.plan.conditions if arm.machine == UPLOAD]
        boxes = {f"model_{name.encode().hex()}": name for name in own}
        for box, name in boxes.items():
            self.fields[box] = forms.CharField(
                label=f"Your model “{name}”",
                initial=name,
                required=False,
                max_length=LONGEST_NAME,
                help_text="A new name keeps its outputs. An empty box removes it, with them.",
                widget=WIDGETS[forms.TextInput],
            )
            leading = next(iter(self.layout.values()))
            leading.insert(leading.index("judges"), box)
        return boxes

    def _former_names(self) -> dict[str, str]:
        data = self.cleaned_data
        return {data[box]: name for box, name in self.own_models.items() if data[box]}

    def _offer(self, name: str, choices: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())


def edit(request: HttpRequest, study: Study) -> HttpResponse:
    form = DesignForm(study, None if study.is_frozen else request.POST or None)
    if not (form.is_valid() and form.save()):
        return page(request, "design", "Design", study, form=form)
    messages.success(request, "The design is saved.")
    return redirect("admin:judging_study_change", study.pk)


def _initial(study: Study) -> dict[str, Any]:
    design = study.plan
    return {
        **dict(design),
        **dict(design.exclusions),
        **dict(design.codes),
        "title": study.title,
        "people": f"{COLLECTED}{pk}" if (pk := design.people_collection) else design.people,
        "machines": [arm.machine for arm in design.conditions if arm.machine != UPLOAD],
    }


def _unused(study: Study, test: presets.TuringTest) -> set[str]:
    """The settings that mean nothing in this study."""
    unused = {"cells"} if test.layout.plays_movies else {"movie_ms"}
    if "omniglot" not in test.activity.people_sources:
        unused.add("omniglot_prompt")
    if not study.rules.has_trials:
        unused |= {"people", "items"} if test.asks_for_words else {"words"}
    return unused


def _machine_choices(test: presets.TuringTest) -> dict[str, str]:
    label = '<span>{} <span class="hint">{}</span></span>'
    return {
        machine: format_html(label, title, registry.described(machine).summary)
        for machine, title in test.machines.items()
        if machine != UPLOAD
    }


def _people_choices(study: Study, test: presets.TuringTest) -> dict[str, str]:
    """The data sets that have this test's drawings, and the researcher's own collections."""
    choices: dict[str, str] = {key: PEOPLE_SOURCES[key] for key in test.activity.people_sources}
    if not study.rules.has_trials:
        return choices
    choices[UPLOAD] = "Your own people, by upload"
    collected = lifecycle.collections_for(study.owner, study.preset).items()
    return choices | {f"{COLLECTED}{pk}": f"Your collection “{title}”" for pk, title in collected}
