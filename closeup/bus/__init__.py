"""Events about what has been committed, within one process or between nodes."""

from closeup.bus.events import (
    DeviceErased,
    Event,
    Followed,
    Lasting,
    LocationOff,
    NoteSaved,
    NotesChanged,
    QuestionRemoved,
    QuestionSaved,
    TokensRevoked,
    Unfollowed,
)
from closeup.bus.local import REMEMBERED_S, Bus

__all__ = [
    "REMEMBERED_S",
    "Bus",
    "DeviceErased",
    "Event",
    "Followed",
    "Lasting",
    "LocationOff",
    "NoteSaved",
    "NotesChanged",
    "QuestionRemoved",
    "QuestionSaved",
    "TokensRevoked",
    "Unfollowed",
]
