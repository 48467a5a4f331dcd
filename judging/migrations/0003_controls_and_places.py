from django.db import migrations, models
from django.db.migrations.state import StateApps

MAX_LAPSE_MINUTES, MAX_BLOCK = 365 * 24 * 60, 1_000


def keep_plans(apps: StateApps, schema_editor: object) -> None:
    """Frozen studies go on counting everyone's answers. Settings past the new limits act alike."""
    for study in apps.get_model("judging", "Study").objects.all():
        design = study.design
        design["count_unfinished_recruits"] = study.opened_at is not None
        design["lapse_minutes"] = min(design["lapse_minutes"], MAX_LAPSE_MINUTES)
        design["feedback_every"] = min(design["feedback_every"], MAX_BLOCK)
        study.save(update_fields=["design"])


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0002_imitation_and_past_demonstrations"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="is_control",
            field=models.BooleanField(default=False, help_text="A catch with a flawed machine"),
        ),
        migrations.AddField(
            model_name="participant",
            name="due_stage",
            field=models.CharField(
                blank=True,
                choices=[
                    ("consent", "Consent"),
                    ("instructions", "Instructions"),
                    ("quiz", "Quiz"),
                    ("drawing", "Drawing"),
                    ("trials", "Trials"),
                    ("survey", "Survey"),
                    ("done", "Done"),
                    ("stopped", "Stopped"),
                    ("declined", "Declined"),
                    ("failed_quiz", "Failed Quiz"),
                    ("full", "Full"),
                    ("closed", "Closed"),
                    ("drew", "Drew"),
                ],
                help_text="Where they were turned away",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="is_counted",
            field=models.BooleanField(
                default=True,
                help_text="Not while they could still return the study to its recruiter",
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="is_owed",
            field=models.BooleanField(
                default=False, help_text="They had earned the completion code"
            ),
        ),
        migrations.AlterField(
            model_name="item",
            name="is_catch",
            field=models.BooleanField(
                default=False, help_text="It checks attention, and never counts"
            ),
        ),
        migrations.AlterField(
            model_name="participant",
            name="stage",
            field=models.CharField(
                choices=[
                    ("consent", "Consent"),
                    ("instructions", "Instructions"),
                    ("quiz", "Quiz"),
                    ("drawing", "Drawing"),
                    ("trials", "Trials"),
                    ("survey", "Survey"),
                    ("done", "Done"),
                    ("stopped", "Stopped"),
                    ("declined", "Declined"),
                    ("failed_quiz", "Failed Quiz"),
                    ("full", "Full"),
                    ("closed", "Closed"),
                    ("drew", "Drew"),
                ],
                default="consent",
                max_length=12,
            ),
        ),
        migrations.RunPython(keep_plans, migrations.RunPython.noop),
    ]
