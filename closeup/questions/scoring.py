"""Scoring written answers off the event loop."""

import asyncio
from pathlib import Path

from closeup.domain import Question, Unavailable
from closeup.sentences import Sentences
from closeup.trust.features import Reply, Thread
from closeup.trust.quality import Quality, Weights

EARLIER_ANSWERS = 9  # to compare with; the model has seen threads of up to ten
MOST_WAITING = 1000  # a few seconds of work


class Scoring:
    def __init__(self, models: Path) -> None:
        self.quality = Quality(Weights.load(models), Sentences(models))
        self._turn = asyncio.Lock()  # one at a time, so that a burst of answers leaves a core for searching
        self._waiting = 0

    async def score(self, question: Question, text: str) -> float:
        if self._waiting >= MOST_WAITING:
            raise Unavailable("Too many answers are waiting to be read; try again in a moment.")
        earlier = [answer.text for answer in question.answers if answer.text][:EARLIER_ANSWERS]
        # Scored as if it came first: in a forum the late replies are chatter, but here they are the freshest.
        thread = Thread(question.text, [Reply(each) for each in (text, *earlier)])
        self._waiting += 1
        try:
            async with self._turn:
                return (await asyncio.to_thread(self.quality.score, thread, 1))[0]
        finally:
            self._waiting -= 1
