from django.db import models


class Condition(models.Model):
    """The sources compared: the study's people, and `machine`. Rows follow the design's arms."""

    study = models.ForeignKey("judging.Study", models.CASCADE, related_name="conditions")
    name = models.CharField(max_length=80)
    machine = models.CharField(max_length=80)
    version = models.CharField(max_length=80, blank=True, help_text="Of the model that drew")
    imitated = models.BooleanField(default=False, help_text="It saw the people's other drawings")
    planned_items = models.PositiveIntegerField(default=0)
    examination = models.JSONField(null=True, blank=True, help_text="The machine judge's report")
    outputs = models.ForeignKey(
        "generation.Collection",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The researcher's upload",
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_condition_name")]

    def __str__(self) -> str:
        return self.name
