from django.db import models


def control_name(number: int, item: str) -> str:
    """A control is named after the item whose people it borrows."""
    return f"control{number}-{item}"


def borrowed_from(control: str) -> str:
    return control.partition("-")[2]


class Item(models.Model):
    """A prompt and its options as HTML, made in advance so that a trial costs no rendering.

    The HTML is large: `defer("prompt", "options")` wherever it is not shown.
    """

    condition = models.ForeignKey("judging.Condition", models.CASCADE, related_name="items")
    name = models.CharField(max_length=200, help_text="The same in every condition")
    cluster = models.CharField(max_length=200, help_text="The drawer, panel or alphabet")
    truth = models.PositiveSmallIntegerField(help_text="The index of the right option")
    option_count = models.PositiveSmallIntegerField(default=2)
    is_catch = models.BooleanField(default=False, help_text="It checks attention, and never counts")
    is_control = models.BooleanField(default=False, help_text="A catch with a flawed machine")
    is_retired = models.BooleanField(default=False, help_text="A drawing in it was withdrawn")
    is_revealed = models.BooleanField(default=False, help_text="A projector has shown its answer")
    prompt = models.TextField(blank=True)
    options = models.JSONField()
    explanation = models.TextField(blank=True, help_text="Shown in a game, after the answer")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["condition", "name"], name="one_item_name")]
        indexes = [models.Index(fields=["condition", "is_retired", "is_catch", "option_count"])]

    def __str__(self) -> str:
        return self.name


class Cell(models.Model):
    """One sample's place in an item: in an option or, where that is null, in the prompt."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="cells")
    sample = models.ForeignKey("generation.Sample", models.CASCADE, related_name="cells")
    option = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Sample {self.sample_id} in item {self.item_id}"
