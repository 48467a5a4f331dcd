from django.conf import settings
from django.db import models
from django.urls import reverse

from judging import kinds
from judging.design import Design
from judging.models import prepared
from judging.models.keys import new_key

KIND_CHOICES = [(rules.name, rules.label) for rules in kinds.KINDS.values()]


class Study(models.Model):
    """A kind, a preset, a design and a phase. Games and classes are studies too."""

    class Phase(models.TextChoices):
        DRAFT = "draft", "Draft"
        DRAWING = "drawing", "Drawing"
        BUILDING = "building", "Making stimuli"
        READY = "ready", "Ready to open"
        OPEN = "open", "Open"
        CLOSED = "closed", "Closed"
        REVEALED = "revealed", "Revealed"

    key = models.CharField(max_length=24, unique=True, default=new_key, editable=False)
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=12, choices=KIND_CHOICES, default=kinds.STUDY.name)
    preset = models.CharField(max_length=40)
    design = models.JSONField()
    phase = models.CharField(max_length=12, choices=Phase, default=Phase.DRAFT)
    problem = models.TextField(blank=True, help_text="Why the last build stopped")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="studies"
    )
    host = models.ForeignKey(
        "generation.Visitor", models.SET_NULL, null=True, blank=True, related_name="hosted_studies"
    )
    collection = models.ForeignKey(
        "generation.Collection",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="studies",
        help_text="Holds the prompts to draw from, and its participants' drawings",
    )
    uploaded_people = models.ForeignKey(
        "generation.Collection",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The researcher's own people's drawings, and their prompts",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "studies"
        indexes = [models.Index(fields=["kind", "phase"])]
        constraints = [
            models.UniqueConstraint(
                fields=["preset"],
                condition=models.Q(kind=kinds.DEMO.name) & ~models.Q(phase="closed"),
                name="one_demo_for_a_preset",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        """The link for participants."""
        return reverse("judging:study", args=[self.key])

    def lock(self) -> None:
        """Reread the study, and hold its row until the transaction ends.

        Whatever changes a study's participants takes this lock first, so they change in turn.
        """
        prepared.refresh(self, _locked(self.pk))

    @property
    def plan(self) -> Design:
        return Design.model_validate(self.design)

    @property
    def is_frozen(self) -> bool:
        return self.opened_at is not None

    @property
    def rules(self) -> kinds.Rules:
        return kinds.KINDS[self.kind]

    @property
    def topic(self) -> str:
        """What a page subscribes to, to hear that the phase or the stimuli changed."""
        return f"study.{self.pk}"

    @property
    def results_topic(self) -> str:
        """What a page subscribes to, to hear of each arrival, drawing and answer."""
        return f"results.{self.pk}"


@prepared.records
def with_key(key: str) -> models.QuerySet:
    return Study.objects.filter(key=key)


@prepared.records
def _locked(pk: int) -> models.QuerySet:
    return Study.objects.select_for_update(no_key=True).filter(pk=pk)
