import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from generation.ink.errors import InputError, warn
from generation.management import base

if TYPE_CHECKING:
    from generation.registry import Name
    from generation.scenes.asking import Result
    from generation.scenes.scene import Scene

MOST_QUESTIONS = 1_000_000
MARKS = {True: "right", False: "wrong", None: ""}


class Command(base.Command):
    help = "Answer a question about a scene, or score the models on fresh questions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "question", nargs="*", metavar="QUESTION", help="in English (default: a random one)"
        )
        parser.add_argument("--scene", type=Path, help="a JSON file (default: a random scene)")
        parser.add_argument("--out", type=Path, help="save the scene as .png, .svg or .json")
        parser.add_argument(
            "--score",
            type=base.whole_number(1, MOST_QUESTIONS),
            metavar="N",
            help="score N fresh questions, by type",
        )
        parser.add_argument(
            "--on",
            choices=("bpl", "people", "left-out"),
            help="score on scenes drawn by BPL (the default) or by Omniglot's people, or with "
            "the pairs of shape and colour that training left out",
        )
        parser.add_argument(
            "--model",
            action="append",
            type=base.model,
            help="only this model or weight file; may be repeated",
        )
        parser.add_argument("--json", action="store_true", help="print JSON")
        base.add_seed(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        from generation import registry

        if options["score"] and (options["question"] or options["scene"] or options["out"]):
            raise InputError("--score makes its own questions: give no QUESTION, --scene or --out.")
        if options["on"] and not options["score"]:
            raise InputError("--on goes with --score.")
        names = options["model"] or [entry.name for entry in registry.entries("answer")]
        for name in names:
            registry.find(name, "answer")
        work = self._score if options["score"] else self._answer
        self.stdout.write(work(names, np.random.default_rng(options["seed"]), options))

    def _score(self, names: list["Name"], rng: Any, options: dict[str, Any]) -> str:
        from generation import pytorch, registry

        pytorch.require("Scoring the networks")
        from generation.scenes import evaluation_data, scoring

        problems = evaluation_data.sample_problems(options["score"], rng, options["on"] or "bpl")
        with base.progress_bar("Answering") as progress:
            models = {str(name): registry.load(name, "answer") for name in names}
            scores = scoring.score(models, problems, options["score"], progress)
        if options["json"]:
            return json.dumps({name: scores.accuracy(name) for name in models})
        return scores.table()

    def _answer(self, names: list["Name"], rng: Any, options: dict[str, Any]) -> str:
        from generation import pytorch, registry
        from generation.scenes import arranging, asking
        from generation.scenes.language.truth import RefusalError

        path = options["scene"]
        scene = arranging.read_scene(path, rng) if path else arranging.random_scene(rng)
        scene.check_complete()
        if options["out"]:
            arranging.write_scene(options["out"], scene)
        text = " ".join(options["question"]) or str(rng.choice(asking.suggest(scene, rng)))
        if lacking := pytorch.lacking("Asking the networks"):
            warn(lacking)
            names = []
        models = (registry.load(name, "answer") for name in dict.fromkeys(names))
        try:
            result, trouble = asking.ask(scene, text, models), ""
        except RefusalError as refusal:
            if not refusal.is_understood:
                raise
            result, trouble = asking.Result("", "", "", (), ()), str(refusal)
        return (_as_json if options["json"] else _as_text)(scene, text, result, trouble)


def _as_json(scene: "Scene", question: str, result: "Result", trouble: str) -> str:
    from generation.scenes import arranging, programs

    told = {
        "question": question,
        "reading": result.reading,
        "truth": result.truth or None,
        "trouble": trouble,
        "networks_question": result.networks_question,
        "answers": result.answers,
        "right": {reply.model: reply.is_right for reply in result.replies},
        "program": programs.to_clevr(result.program) if result.program else None,
        "steps": {r.model: list(map(asdict, r.answer.steps)) for r in result.replies},
        "scene": arranging.to_json(scene),
    }
    return json.dumps(told)


def _as_text(scene: "Scene", question: str, result: "Result", trouble: str) -> str:
    from generation.scenes.display import describe

    lines = [f"Scene     {describe(scene)}", f"Question  {question}"]
    if trouble:
        return "\n".join([*lines, f"No answer {trouble}"])
    lines.append(f"Read as   {result.reading}")
    if result.program:
        lines.append(f"Program   {' '.join(map(str, result.program))}")
    lines += [f"Truth     {result.truth}", "", result.note]
    for reply in result.replies:
        answer, mark = reply.answer, MARKS[reply.is_right]
        timing = f"{answer.confidence:4.0%} sure {reply.milliseconds:4.0f} ms"
        lines.append(f"{reply.model:<18} {answer.text:<7} {mark:<5} {timing}")
    return "\n".join(lines)
