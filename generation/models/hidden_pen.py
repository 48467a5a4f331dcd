from django.db import models


class HiddenPen(models.Model):
    """A drawer whom a room's host has hidden: no wall shows their pen, or what they hang next."""

    room = models.ForeignKey("Collection", models.CASCADE, "hidden_pens")
    pen = models.CharField(max_length=12, help_text="The drawer's pseudonym in this room.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "pen"], name="one_hidden_pen")]

    def __str__(self) -> str:
        return self.pen
