from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0005_own_people"),
    ]

    operations = [
        migrations.AddField(
            model_name="textprompt",
            name="photo",
            field=models.BinaryField(help_text="A JPEG, shown in place of the text", null=True),
        ),
    ]
