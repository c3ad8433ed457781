"""What one part, or one node, tells the others."""

from msgspec import Struct, field

from closeup.domain import Note, Question, new_id


class Event(Struct, frozen=True, tag=True):
    """It carries state, so hearing it twice or late does no harm, and the database can make up for missing it."""


class QuestionSaved(Event, frozen=True):
    question: Question


class NoteSaved(Event, frozen=True):
    note: Note


class NotesChanged(Event, frozen=True):
    """Some were hidden or restored, so all are to be read again."""


class Unfollowed(Event, frozen=True):
    device: str
    id: str


class Lasting(Event, frozen=True, kw_only=True):
    """An event that no node may miss. It goes through `Bus.commit`, or `Bus.remember` in its own transaction."""

    event_id: str = field(default_factory=new_id)


class QuestionRemoved(Lasting, frozen=True):
    id: str


class Followed(Lasting, frozen=True):
    device: str
    id: str


class TokensRevoked(Lasting, frozen=True):
    digests: list[str]


class LocationOff(Lasting, frozen=True):
    device: str
    at: float


class DeviceErased(Lasting, frozen=True):
    device: str
    at: float
