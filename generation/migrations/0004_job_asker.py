from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0003_questions_without_programs"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="asker",
            field=models.UUIDField(
                help_text="The visitor, until a live job has finished.", null=True
            ),
        ),
    ]
