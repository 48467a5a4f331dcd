"""The columns of each table in the download, in order, with what they mean."""

from judging.runner.places import STATUSES

_ANSWER = {
    "item": "The item's name, the same in every condition",
    "condition": "The condition's name",
    "correct": "1 if the machine's side was picked (on a catch trial, the side asked for), else 0",
    "cluster": "The drawer, panel of drawers, alphabet or word that the item comes from",
}
_PSEUDONYM = "The participant's pseudonym"

COLUMNS = {
    "answers.csv": {
        "judge": _PSEUDONYM,
        **_ANSWER,
        "trial": "Its place in the judge's run, from 1",
        "side": "The side picked: left or right. Of two lines of writing, the upper is left",
        "response_ms": "Milliseconds from when answers opened",
        "replays": "How often the movies were replayed",
        "catch": "1 for a catch or control trial, which never counts towards the ID level",
        "excluded": "1 if an exclusion rule leaves this judge out",
        "margin": "The equivalence margin, as a fraction: a pass is within 0.5 ± this",
        "control": "1 for a control trial, whose machine is plainly flawed",
    },
    "participants.csv": {
        "judge": _PSEUDONYM,
        "condition": "Empty if they left before the trials",
        "status": f"One of: {', '.join(STATUSES)}",
        "stage": "The last page that they reached",
        "exclusion": "The first exclusion rule that they broke, if any",
        "quiz_failures": "Failed attempts at the quiz",
        "started": "When they arrived (ISO 8601, UTC)",
        "minutes": "From arriving to finishing",
    },
    "flow.csv": {
        "status": "How far people got, as on the dashboard",
        "count": "All who arrived, with those who are in no other file because they did not finish",
    },
    "survey.csv": {
        "judge": _PSEUDONYM,
        "question": "As it was asked",
        "answer": "As typed; an apostrophe is put before a leading =, +, -, @, | or %",
    },
    "items.csv": {
        "condition": _ANSWER["condition"],
        "item": _ANSWER["item"],
        "cluster": _ANSWER["cluster"],
        "machine": "What stood opposite the people",
        "version": "That model's version, if it ran here",
        "folder": "Its stimuli; empty if a drawing in it was withdrawn",
    },
}
_ITEM = "The item's name"
_GROUP = "Its alphabet, or its type of question and its hops"
_RIGHT = "1 if the right option was picked, else 0"
_OPTION = "The option picked, numbered from 1 as in items.csv and the stimuli"
ACCURACY_COLUMNS = COLUMNS | {
    "answers.csv": {
        "judge": _PSEUDONYM,
        "item": _ITEM,
        "correct": _RIGHT,
        "cluster": _GROUP,
        "trial": COLUMNS["answers.csv"]["trial"],
        "option": _OPTION,
        "place": "Where that option stood on the screen, from 1, in reading order",
        "response_ms": COLUMNS["answers.csv"]["response_ms"],
        "catch": "1 for a catch trial, which never counts towards accuracy",
        "excluded": COLUMNS["answers.csv"]["excluded"],
    },
    "items.csv": {
        "item": _ITEM,
        "cluster": _GROUP,
        "truth": "The right option, numbered from 1",
        "question": "As people read it; empty in the one-shot test",
        "models_question": "The same, in the wording that the networks learned",
        "options": "In order, between | signs; empty where they are pictures",
        "folder": "Its stimuli",
    },
    "models.csv": {
        "model": "The model's name",
        "version": "Its version",
        "item": _ITEM,
        "option": _OPTION,
        "correct": _RIGHT,
    },
}
RECRUITER_COLUMNS = {
    "recruiter_id": "Prolific's PROLIFIC_PID: personal data",
    "recruiter_study": "Prolific's STUDY_ID",
    "recruiter_session": "Prolific's SESSION_ID",
}
