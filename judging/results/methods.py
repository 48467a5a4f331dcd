"""A methods paragraph and a results paragraph, written from what a study really did."""

from generation import registry
from judging import presets
from judging.design import ORIGINAL, PEOPLE, UPLOAD, Design
from judging.items.imitation import MOST_DRAWINGS
from judging.machine.report import Report
from judging.models import Condition, Study
from judging.results.accuracy import Accuracy
from judging.results.flow import uncounted
from judging.results.summary import Outcome, Summary
from judging.runner import trials
from judging.stats import text
from judging.stats.attention import MIN_SHARE_OF_ANSWERS, fewest_right
from judging.stats.exclusions import MIN_ANSWERS_FOR_SIDE
from judging.stats.level import MIN_CLUSTERS, Level
from judging.stats.verdict import counted, percent

PAPER = "Lake, Salakhutdinov and Tenenbaum (2015)"
PEOPLE_SOURCES = {
    "omniglot": "Omniglot's evaluation alphabets",
    "omniglot-background": "Omniglot's background alphabets",
    "2015": "the 2015 study's drawers, as pen strokes",
    "2015-images": "the 2015 study's drawers, as images",
    "collection": "a collection run on this site",
    "upload": "the researcher's own upload",
}
OMNIGLOT_PROMPTS = {
    "typical": "its most typical drawing (nearest to the others, by modified Hausdorff distance)",
    "arbitrary": "an arbitrary one of its drawings",
}
PROMPTS = {
    "image": "Above the two sides was their prompt, an image.",
    "images": "Above the two sides was their prompt, several images.",
    "photo": "Above the two sides was their prompt, a photograph.",
    "text": "Above the two sides was their prompt, a text.",
    "none": "Judges saw no prompt.",
}


def write(study: Study, summary: Summary) -> str:
    """Both paragraphs, as plain text."""
    methods = [
        *_stimuli(study),
        *_procedure(study),
        *_sample(study, sum(outcome.finished for outcome in summary.outcomes)),
        *_analysis(study, summary),
    ]
    results = [_result(outcome) for outcome in summary.outcomes]
    return _paragraphs(study, methods, results)


def write_accuracy(study: Study, test: presets.AccuracyTest, found: Accuracy) -> str:
    """Both paragraphs, for a test in which people and models answer the same items."""
    design, versions = study.plan, trials.model_versions(study)
    models = ", ".join(
        f"{registry.described(name).title} ({name}, version {each or 'unknown'})"
        for name, each in versions.items()
    )
    units = f"alphabets, where {MIN_CLUSTERS} were met, or " * test.deals_by_cluster
    methods = [
        f"We ran the test “{test.title}” in Inkling, on {counted(design.items, 'item')}.",
        test.method,
        *_procedure(study),
        f"These models answered every item: {models}.",
        *_sample(study, found.finished),
        "Accuracy is the share of right answers. Its 95% interval is two-way cluster-robust over "
        f"judges and {units}items. Each model was scored on the items that people answered, each "
        "counted as often as they answered it.",
    ]
    if study.rules.is_experiment:
        methods += _exclusions(design, found.exclusions)
    else:
        methods.append(_informal(study))
    if study.opened_at and study.rules.is_experiment:
        methods.append(
            f"These rules and the planned sample of {counted(design.judges, 'judge')} were fixed "
            f"on {study.opened_at:%Y-%m-%d}, before any data came in."
        )
    results = [str(found.overall or "No item has been made yet.")]
    if found.with_everyone and (level := found.with_everyone.people):
        results.append(_without_exclusions(level))
    if found.is_provisional:
        results.append(_provisional(found.finished, found.planned))
    return _paragraphs(study, methods, results)


def _paragraphs(study: Study, methods: list[str], results: list[str]) -> str:
    return f"{study.title}\n\nMethods\n{' '.join(methods)}\n\nResults\n{' '.join(results)}\n"


def _stimuli(study: Study) -> list[str]:
    test, design = presets.find_test(study.preset), study.plan
    side = "one movie" if test.layout.plays_movies else counted(design.cells, "drawing")
    sentences = [
        f"We ran the visual Turing test “{test.title}”, after {PAPER}, in Inkling.",
        f"Each trial showed {side} by people beside as many from another source, and asked "
        f"“{test.question}”",
        f"The people's drawings came from {PEOPLE_SOURCES[design.people]}.",
        *_prompts(test, design),
        f"The other source was: {'; '.join(map(_source, study.conditions.all()))}.",
        *_given(study),
        "Both sides went through the same rendering, and a fair coin set the side on each trial.",
    ]
    if not study.rules.is_experiment:
        sentences.append(_informal(study))
    return sentences


def _informal(study: Study) -> str:
    return f"This was informal ({study.rules.label.lower()}), and no experiment."


def _prompts(test: presets.TuringTest, design: Design) -> list[str]:
    sentences = [PROMPTS[test.prompt_in(design)]]
    if design.people.startswith("omniglot"):
        sentences.append(
            f"A character's prompt was {OMNIGLOT_PROMPTS[design.omniglot_prompt]}. The other "
            "drawers had copied print, and never saw it."
        )
    return sentences


def _given(study: Study) -> list[str]:
    """What the models saw, where a model drew."""
    models = {entry.name: entry for entry in registry.entries()}
    drew = [models[c.machine] for c in study.conditions.all() if c.machine in models]
    sentences = ["A model was given any prompt as an image, never as strokes."] if drew else []
    # Stimuli from before models imitated have no record of it.
    if names := sorted({c.machine for c in study.conditions.filter(imitated=True)}):
        whose = (
            "other items of that study" if study.plan.people == "2015-images" else "the same people"
        )
        sentences.append(
            f"To write like the people beside it, and as that many writers, {' and '.join(names)} "
            f"also saw up to {MOST_DRAWINGS} drawings from {whose}, where there were any. None "
            "was in the item that it drew for, or answered that item's prompt. Where there were "
            "none, it was told only whether they used a mouse."
        )
    return sentences


def _source(condition: Condition) -> str:
    made = {UPLOAD: "uploaded outputs", PEOPLE: "other people, as a control"}.get(condition.machine)
    if condition.machine.startswith(ORIGINAL):
        made = "the original 2015 stimuli"
    made = made or f"the model {condition.machine}, version {condition.version or 'unknown'}"
    items = condition.items.filter(is_catch=False)
    pool = counted(items.filter(is_retired=False).count(), "item")
    if retired := items.filter(is_retired=True).count():
        pool += f", and {retired:,} more until a drawing in them was withdrawn"
    return f"in the condition “{condition.name}”, {made} ({pool})"


def _procedure(study: Study) -> list[str]:
    design = study.plan
    catches = f" and {counted(design.catch_trials, 'catch trial')}" if design.catch_trials else ""
    feedback = (
        f"their score after every {counted(design.feedback_every, 'trial')}"
        if design.feedback_every
        else "no feedback"
    )
    served = "" if presets.accuracy_test(study.preset) else "served in one condition, and "
    sentences = [
        f"Each judge {served}had {counted(design.trials, 'trial')}{catches}, "
        f"with no item twice and {feedback}."
    ]
    if design.control_trials:
        mirrored = ", mirrored," if presets.find_test(study.preset).mirrors_controls(design) else ""
        sentences.append(
            f"Mixed in were {counted(design.control_trials, 'control trial')}, which set people's "
            f"drawings{mirrored} beside the scribbles of a plainly flawed machine (BPL without "
            "learning to learn)."
        )
    if design.quiz:
        sentences.append(f"They first passed a quiz of {counted(len(design.quiz), 'question')}.")
    return sentences


def _sample(study: Study, finished: int) -> list[str]:
    sentences = [f"{counted(finished, 'judge')} finished."]
    if study.rules.recruits and not study.plan.count_unfinished_recruits:
        sentences.append(
            "Recruits from Prolific who did not finish were taken to have withdrawn, and are left "
            f"out ({uncounted(study):,} had begun the trials)."
        )
    if withdrawn := study.withdrawals.count():
        sentences.append(
            f"{counted(withdrawn, 'participant')} withdrew, and their data were deleted."
        )
    return sentences


def _attention(design: Design) -> str:
    if not design.control_trials:
        return "Attention was not checked with control trials."
    return (
        "A pass also needed judges who beat chance on the control trials, with at least "
        f"{fewest_right(design.control_trials)} of {design.control_trials} right: a third or more "
        f"of the judges had to, and to have given {MIN_SHARE_OF_ANSWERS:.0%} of the answers used."
    )


def _analysis(study: Study, summary: Summary) -> list[str]:
    design = study.plan
    sentences = [
        "The ID level is the share of trials on which the machine was picked out, counting the "
        "answers of judges who left early and had not withdrawn.",
        "Its 95% interval is two-way cluster-robust over judges and items (or over drawers, "
        f"alphabets or words, where {MIN_CLUSTERS} or more supplied the items), floored at the "
        "larger one-way variance, with t on one less than the smaller number of clusters.",
        "Differences from 50% were tested with Holm's correction across conditions.",
        f"A machine passed if two one-sided tests at the 5% level put it within 50 ± "
        f"{100 * design.margin:g} points.",
        _attention(design),
    ]
    if study.rules.is_experiment:
        sentences += _exclusions(design, summary.exclusions)
    if study.opened_at and study.rules.is_experiment:
        sentences.append(
            f"The margin, these rules and the planned sample of {counted(design.judges, 'judge')} "
            f"in each condition were fixed on {study.opened_at:%Y-%m-%d}, before any data came in."
        )
    return sentences


def _exclusions(design: Design, excluded: dict[str, int]) -> list[str]:
    rules, criteria = design.exclusions, []
    if design.control_trials:
        criteria.append("missed too many control trials to beat chance")
    if design.catch_trials and rules.min_catch_accuracy is not None:
        criteria.append(f"got fewer than {100 * rules.min_catch_accuracy:g}% of catch trials right")
    if rules.min_median_ms is not None:
        criteria.append(f"had a median response time under {rules.min_median_ms} ms")
    if rules.max_same_side is not None:
        share = f"{100 * rules.max_same_side:g}% of {MIN_ANSWERS_FOR_SIDE} or more trials"
        criteria.append(f"picked one side on over {share}")
    if not criteria:
        return ["There were no exclusion rules."]
    count = counted(sum(excluded.values()), "judge")
    return [f"We excluded those who {', or '.join(criteria)} ({count})."]


def _result(outcome: Outcome) -> str:
    sentences = [f"“{outcome.condition.name}”:"]
    if finding := outcome.finding:
        level = finding.level
        sentences += [
            f"the ID level was {percent(level.level)} ({text.interval(level)}; "
            f"{text.sample(level)}).",
            finding.sentence,
            text.attention(finding),
            *finding.notes,
        ]
    elif outcome.with_everyone:
        sentences.append("every judge so far is excluded, so there is no verdict and no pass.")
    else:
        sentences.append("no person's answers count yet.")
    if (everyone := outcome.with_everyone) and not (finding and everyone.level == finding.level):
        sentences.append(_without_exclusions(everyone.level))
    if outcome.is_provisional:
        sentences.append(_provisional(outcome.finished, outcome.planned))
    if found := outcome.examination:
        sentences += _machine_judged(found)
    return " ".join(filter(None, [*sentences, outcome.caveat]))


def _without_exclusions(level: Level) -> str:
    return f"Without exclusions it was {percent(level.level)} ({text.interval(level)})."


def _provisional(finished: int, planned: int) -> str:
    return (
        f"This is provisional: {finished:,} of {counted(planned, 'planned judge')} have finished."
    )


def _machine_judged(found: Report) -> list[str]:
    """The dashboard's own sentences, which quote no score unless the controls passed."""
    sentences = [found.verdict, *(control.meaning for control in found.failed)]
    if found.is_sound:
        sentences.append(
            f"It judged by {found.kind}, passed its {counted(len(found.controls), 'control')}, "
            "and is no guide to what people notice."
        )
    return sentences
