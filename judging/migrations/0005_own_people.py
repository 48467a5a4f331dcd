import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0002_job_names"),
        ("judging", "0004_other_browsers"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="uploaded_people",
            field=models.ForeignKey(
                blank=True,
                help_text="The researcher's own people's drawings, and their prompts",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="generation.collection",
            ),
        ),
        migrations.CreateModel(
            name="TextPrompt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.CharField(
                        help_text="That of the drawings; safe in a file name", max_length=200
                    ),
                ),
                ("text", models.TextField()),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="generation.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("collection", "label"), name="one_text_for_a_label"
                    )
                ],
            },
        ),
    ]
