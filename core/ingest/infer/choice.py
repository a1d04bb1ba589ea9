"""The one way in which a guess is made: readings are proposed, the data tests them, and one is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..limits import Answer, NeedsSetting
from ..readers.table import Tally

T = TypeVar("T")

MOST_ANSWERS = 4


@dataclass(frozen=True)
class Proposal(Generic[T]):
    reading: T
    words: str
    answer: Answer
    """The settings that take this reading untested."""
    rank: float = 0
    """How much its name or format speaks for it; the least is best."""
    fault: str = ""
    """What the data holds against it."""


@dataclass(frozen=True)
class Question:
    subject: str
    """Completed by a proposal's words, as in `In a.csv, a person is told by`."""
    asked: str
    setting: str = "columns"
    example: str = ""


def choose(proposals: Sequence[Proposal[T]], question: Question, tally: Tally) -> T:
    """The best reading that passes, with a note of why if it beat one as likely. None, or a tie, is asked."""
    proposals = sorted(proposals, key=lambda each: each.rank)
    passed = [each for each in proposals if not each.fault]
    best = [each for each in passed if each.rank == passed[0].rank]
    beaten = [each for each in proposals if each.fault and (not best or each.rank <= best[0].rank)]
    why = "; ".join(f"with {each.words}, {each.fault}" for each in beaten[: 1 if best else 2])
    if len(best) == 1:
        if why:
            tally.note(f"{question.subject} {best[0].words}: {why}.")
        return best[0].reading
    offered = (best or proposals)[:MOST_ANSWERS]
    cause = (
        f"The data fits either: {', or '.join(each.words for each in offered)}"
        if best
        else why[:1].upper() + why[1:]
    )
    answers = {each.words: each.answer for each in offered}
    raise NeedsSetting(f"{question.asked} {cause}.", question.setting, question.example, answers=answers)
