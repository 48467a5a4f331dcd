from typing import Any

from django.db import migrations


def drop_programs(apps: Any, schema_editor: Any) -> None:
    for job in apps.get_model("generation", "Job").objects.filter(kind="ask.answer"):
        job.arguments.pop("program", None)
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("generation", "0002_job_names")]
    operations = [migrations.RunPython(drop_programs, migrations.RunPython.noop)]
