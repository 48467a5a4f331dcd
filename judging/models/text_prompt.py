from django.db import models


class TextPrompt(models.Model):
    """The words or the photo that a collection's drawings answer. Ink is a sample beside them."""

    collection = models.ForeignKey("generation.Collection", models.CASCADE, related_name="+")
    label = models.CharField(max_length=200, help_text="That of the drawings; safe in a file name")
    text = models.TextField()
    photo = models.BinaryField(null=True, help_text="A JPEG, shown in place of the text")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "label"], name="one_text_for_a_label")
        ]

    def __str__(self) -> str:
        return self.text

    @classmethod
    def by_label(cls, collection: int | None) -> dict[str, str]:
        return dict(cls.objects.filter(collection=collection or 0).values_list("label", "text"))
