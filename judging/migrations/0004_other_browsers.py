from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0002_job_names"),
        ("judging", "0003_controls_and_places"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="other_browsers",
            field=models.ManyToManyField(
                blank=True,
                help_text="Where a recruit resumed",
                related_name="+",
                to="generation.visitor",
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="other_browsers",
            field=models.TextField(blank=True, help_text="Their hashes, with spaces between"),
        ),
    ]
