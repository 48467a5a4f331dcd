from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def drop_whole_indexes(apps: Any, editor: Any) -> None:
    """Left to itself, Django would copy SQLite's largest table twice to do this."""
    database = editor.connection
    with database.cursor() as cursor:
        found = database.introspection.get_constraints(cursor, "generation_sample")
    for name, about in found.items():
        if about["index"] and about["columns"] in (["collection_id"], ["visitor_id"]):
            editor.execute(f"DROP INDEX {editor.quote_name(name)}")


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0006_results"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.RunPython(drop_whole_indexes, migrations.RunPython.noop)
            ],
            state_operations=[
                migrations.AlterField(
                    model_name="sample",
                    name="collection",
                    field=models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="generation.collection",
                    ),
                ),
                migrations.AlterField(
                    model_name="sample",
                    name="visitor",
                    field=models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="generation.visitor",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="sample",
            index=models.Index(
                condition=models.Q(("collection__isnull", False)),
                fields=["collection"],
                name="samples_of_a_collection",
            ),
        ),
        migrations.AddIndex(
            model_name="sample",
            index=models.Index(
                condition=models.Q(("visitor__isnull", False)),
                fields=["visitor"],
                name="samples_of_a_visitor",
            ),
        ),
    ]
