"""A job is deleted with the drawing that it shows."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("generation", "0007_sample_owner_indexes")]

    operations = [
        migrations.AddField(
            model_name="job",
            name="shows",
            field=models.ForeignKey(
                help_text="The drawing that its result copies.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="generation.sample",
            ),
        ),
    ]
