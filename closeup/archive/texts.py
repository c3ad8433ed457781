"""What is searched, and what it is searched for."""

from msgspec import Struct

from closeup.archive.terms import sentences_of
from closeup.domain import one_line

LONGEST_QUERY = 50_000  # characters: a long article
LONGEST_TITLE = 300  # characters; the same as a search


def tidy(text: str) -> str:
    """Printable, with its line breaks kept."""
    return "\n".join(filter(None, map(one_line, text.splitlines())))


class Text(Struct, frozen=True, gc=False):
    """A question or a query. Its title says most about it."""

    title: str
    body: str = ""

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.body}" if self.body else self.title

    @classmethod
    def of(cls, text: str) -> "Text":
        """Anything from two words to a page, whose first line or sentence is taken for its title."""
        text = tidy(text)
        if len(text) <= LONGEST_TITLE:
            return Text(text)
        title = sentences_of(text[:LONGEST_TITLE])[0]
        return Text(title, text[len(title) :].strip())


class Entry(Text, frozen=True, kw_only=True, gc=False):
    """A question in the archive, as the index sees it. Nothing is shown from here: that is read from the database."""

    id: str
    key: int  # changes whenever anything else does
    answers: tuple[str, ...] = ()
    place: str = ""  # its id or, for an import that gives only that, its name in lower case
    at: float = 0.0
