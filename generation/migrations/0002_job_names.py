"""Jobs were stored by their function's module path. Give them names that outlive a move."""

from django.apps.registry import Apps
from django.db import migrations, models

NAMES = {
    "generation.replies:make_reply": "draw.reply",
    "generation.explaining:explain_sample": "parse.sample",
    "generation.explaining:explain_stranger": "parse.omniglot",
    "generation.watching:write_beside": "watch.write",
    "generation.inventing:invent": "invent.characters",
    "generation.recognising:recognise": "recognise.classify",
    "generation.recognising:get_ready": "recognise.warm",
    "generation.questioning:draw_scene": "ask.scene",
    "generation.questioning:answer": "ask.answer",
    "judging.building:plan_study": "study.plan",
    "judging.building:invent_subjects": "study.prompts",
    "judging.building:make_in_background": "study.items",
    "judging.building:make_while_watched": "game.items",
    "judging.games:prepare_demonstration": "game.demonstration",
    "judging.games:guess_duel": "game.guess",
    "judging.examining:examine_condition": "results.machine_judge",
    "judging.pen_laws:people": "pen_law.people",
    "judging.pen_laws:generator": "pen_law.generator",
    "judging.pen_laws:pointer": "pen_law.pointer",
}


def to_names(apps: Apps, schema_editor: object) -> None:
    for path, name in NAMES.items():
        apps.get_model("generation", "Job").objects.filter(kind=path).update(kind=name)


def to_paths(apps: Apps, schema_editor: object) -> None:
    for path, name in NAMES.items():
        apps.get_model("generation", "Job").objects.filter(kind=name).update(kind=path)


class Migration(migrations.Migration):
    dependencies = [("generation", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(help_text="The name given to `jobs.job`.", max_length=200),
        ),
        migrations.RunPython(to_names, to_paths),
    ]
