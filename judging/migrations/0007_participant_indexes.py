from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0004_job_asker"),
        ("judging", "0006_photo_prompts"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(fields=["stage", "seen_at"], name="judging_par_stage_97c168_idx"),
        ),
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(fields=["condition", "seat"], name="judging_par_conditi_fe2ede_idx"),
        ),
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(fields=["study", "model"], name="judging_par_study_i_874a15_idx"),
        ),
    ]
