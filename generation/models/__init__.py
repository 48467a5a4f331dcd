from generation.models.collection import Collection
from generation.models.hidden_pen import HiddenPen
from generation.models.job import Job
from generation.models.result import Result
from generation.models.sample import Offer, Sample
from generation.models.visitor import Visitor

__all__ = ["Collection", "HiddenPen", "Job", "Offer", "Result", "Sample", "Visitor"]
