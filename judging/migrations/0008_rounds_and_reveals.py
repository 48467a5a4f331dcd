from django.db import migrations, models
from django.db.migrations.state import StateApps


def mark_revealed(apps: StateApps, schema_editor: object) -> None:
    """Nothing records which pairs a projector showed, so any of them may have been."""
    items = apps.get_model("judging", "Item").objects
    items.filter(condition__study__kind="class", condition__study__phase="revealed").update(
        is_revealed=True
    )


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0007_participant_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="is_revealed",
            field=models.BooleanField(default=False, help_text="A projector has shown its answer"),
        ),
        migrations.AddField(
            model_name="participant",
            name="round_starts",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="The first position of each round after the first",
            ),
        ),
        migrations.RunPython(mark_revealed, migrations.RunPython.noop),
    ]
