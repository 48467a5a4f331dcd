"""The texts that a new study starts with. A researcher can change every one."""

from judging.design import PromptKind, QuizQuestion

_RIGHTS = (
    "Taking part is voluntary. You can stop at any time, and the Withdraw button deletes "
    "everything you gave us. Only a scrambled mark then remains, so that nobody takes part twice. "
    "We do not store your name or your network address. If a recruiting site sent you, we keep "
    "its id for you so that you can be paid. Withdrawing after you finish does not affect your pay."
)

JUDGE_CONSENT = (
    "This study asks whether people can tell a machine's drawings from a person's. You will "
    "look at pairs of drawings and pick the machine's. We record your picks, how long they take, "
    f"and your answers to a few questions.\n\n{_RIGHTS}"
)

_RECORDED = "We record your picks, how long they take, and anything that you write at the end."

ONE_SHOT_CONSENT = (
    "This study asks how well people recognise a character after seeing it once. You will match "
    f"handwritten characters from unfamiliar alphabets. {_RECORDED}\n\n{_RIGHTS}"
)

QUESTIONS_CONSENT = (
    "This study asks how well people answer questions about what they see. You will look at "
    f"pictures of coloured shapes, and answer a question about each. {_RECORDED}\n\n{_RIGHTS}"
)

DRAWER_CONSENT = (
    "This study collects drawings and handwriting. You will draw, and we record your pen's "
    "path and timing. Your drawings may be shown to other participants and published with the "
    f"results, without your name.\n\n{_RIGHTS}"
)

_HOW = (
    "Pick the side that you think is the machine's: click it, or press the left or right arrow "
    "key. A coin toss sets the sides on every trial. If you are unsure, make your best guess."
)

EXEMPLARS = (
    "At the top of each trial is a handwritten character. People copied it, and so did a "
    f"computer program. One side holds the people's copies, and the other the machine's.\n\n{_HOW}"
)

DYNAMIC = (
    "At the top of each trial is a handwritten character. A person copied it, and so did a "
    "computer program. You will watch one copy being drawn and then the other, each stroke in "
    f"its own colour. You can watch them again.\n\n{_HOW}"
)

ALPHABET = (
    "At the top of each trial are ten letters of a real alphabet. People invented new letters "
    "that could belong to it, and so did a computer program. One side holds the people's "
    f"letters, and the other the machine's.\n\n{_HOW}"
)

UNCONSTRAINED = (
    "People invented letters for scripts that do not exist, and so did a computer program. One "
    f"side of each trial holds the people's letters, and the other the machine's.\n\n{_HOW}"
)

SKETCHES = (
    "At the top of each trial is something to draw. People sketched it, and so did a computer "
    f"program. One side is by people, and the other by the machine.\n\n{_HOW}"
)

HANDWRITING = (
    "At the top of each trial is some text. People wrote it by hand, and a computer program wrote "
    f"it too. One side is by people, and the other by the machine.\n\n{_HOW}"
)

ONE_SHOT = (
    "At the top of each trial is a handwritten character. Below it are twenty characters of the "
    "same alphabet, drawn by another person. Exactly one of them is the same character."
)

QUESTIONS = (
    "Each scene has three to six characters in five colours. There are five shapes: circle (o), "
    "cross (x), zigzag (z), wedge (v) and fork (ψ). There are two sizes, small and large, and a "
    "key below the scene shows both.\n\nLeft, right, above and below compare the characters' "
    "centres, however far apart they are. “The same colour as the cross” never includes that cross."
    " A long question comes in steps, which call the characters on the way A, B and C."
)

PICK_ONE = "Click your answer. If you are unsure, make your best guess."

# Omniglot's drawers copied a printed character, and never saw each other's drawings.
OMNIGLOT_LEADS = {
    "typical": "At the top of each trial is the most typical of many people's drawings of a "
    "character.",
    "arbitrary": "At the top of each trial is one person's drawing of a character.",
}
OMNIGLOT_DRAWERS = (
    "A computer program copied that drawing. Other people drew the same character from print, "
    "without seeing that drawing."
)
OWN_PEOPLE_LEADS: dict[PromptKind, str] = {
    "image": "At the top of each trial is a picture. People drew it, and so did a computer "
    "program.",
    "images": "At the top of each trial are some pictures. People drew something to go with them, "
    "and so did a computer program.",
    "photo": "At the top of each trial is a photo. People drew what it shows, and so did a "
    "computer program.",
    "text": "At the top of each trial is some text. People wrote or drew it, and so did a computer "
    "program.",
    "none": "People made some drawings, and so did a computer program.",
}

THINGS = ("cat", "house", "tree", "fish", "bicycle", "umbrella", "chair", "flower", "boat", "key")

SURVEY = (
    "How did you decide which side was the machine's?",
    "Did anything go wrong, or is there anything else you would like to tell us?",
)


def instructions(lead: str, is_movie: bool) -> str:
    """Instructions that begin by saying what was drawn, and from what."""
    sides = (
        "You will watch one side being drawn and then the other, each stroke in its own colour. "
        "You can watch them again."
        if is_movie
        else "One side is by people, and the other by the machine."
    )
    return f"{lead} {sides}\n\n{_HOW}"


def _quiz(*rows: tuple[str, tuple[str, ...], int]) -> tuple[QuizQuestion, ...]:
    unsure = (
        "What should you do when unsure?",
        ("Pick the left", "Reload", "Make my best guess"),
        2,
    )
    return tuple(
        QuizQuestion(text=text, options=each, answer=n) for text, each, n in (*rows, unsure)
    )


ONE_SHOT_QUIZ = _quiz(
    ("Which one should you pick?", ("The neatest", "The same character as at the top"), 1),
    ("How many of the twenty match?", ("Exactly one", "Sometimes none", "Sometimes several"), 0),
)

QUESTIONS_QUIZ = _quiz(
    ("How many sizes are there?", ("Two", "Three", "Five"), 0),
    (
        "When is one character left of another?",
        ("Only when it is right beside it", "Whenever its centre is further left"),
        1,
    ),
    ("Does “the same colour as the cross” include that cross?", ("Yes", "No"), 1),
)


def quiz(is_movie: bool) -> tuple[QuizQuestion, ...]:
    """Five questions on the instructions."""
    return _quiz(
        ("Which side should you pick?", ("The people's", "The machine's", "The neater one"), 1),
        ("How many sides of a trial are the machine's?", ("One", "Both", "It varies"), 0),
        ("Which side is the machine on?", ("The left", "The right", "Either, by chance"), 2),
        (
            "What does each side show?",
            ("Finished drawings", "A pen drawing", "Printed text"),
            int(is_movie),
        ),
    )
