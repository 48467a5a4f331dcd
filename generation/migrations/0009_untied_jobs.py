"""Earlier jobs' results hold ink that deleting a drawing would leave. No page can open them."""

from django.apps.registry import Apps
from django.db import migrations


def forget(apps: Apps, schema_editor: object) -> None:
    jobs = apps.get_model("generation", "Job").objects.filter(state="done", kept=None)
    jobs.filter(kind__in=["watch.write", "parse.sample"], shows=None).only("pk").delete()


class Migration(migrations.Migration):
    dependencies = [("generation", "0008_job_shows")]

    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]
