from judging.models.condition import Condition
from judging.models.item import Cell, Item
from judging.models.participant import Participant
from judging.models.study import Study
from judging.models.text_prompt import TextPrompt
from judging.models.trial import Trial
from judging.models.withdrawal import Withdrawal

__all__ = ["Cell", "Condition", "Item", "Participant", "Study", "TextPrompt", "Trial", "Withdrawal"]
