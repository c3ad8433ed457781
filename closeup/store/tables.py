"""The tables of people and questions. Times are seconds since the epoch."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from closeup.store.schema import metadata


def device_link(*, primary_key: bool = True) -> Column[str]:
    """A row with this column goes when its device is erased."""
    return Column("device", Text, ForeignKey("devices.id", ondelete="CASCADE"), primary_key=primary_key)


def question_link(*, primary_key: bool = True) -> Column[str]:
    key = ForeignKey("questions.id", ondelete="CASCADE")
    return Column("question", Text, key, primary_key=primary_key, nullable=False)


devices = Table(
    "devices",
    metadata,
    Column("id", Text, primary_key=True),
    Column("preferences", JSON, nullable=False, default={}),
    Column("invited", Integer, nullable=False, default=0),
    Column("responded", Integer, nullable=False, default=0),
    Column("ignored", Integer, nullable=False, default=0),
    Column("ignored_in_a_row", Integer, nullable=False, default=0),
    Column("location_off_at", Double),
    Column("source", Text),  # see `devices.joining`; null for a service key's user
    Column("record", JSON(none_as_null=True)),
    Column("points", Integer, nullable=False, default=0),
    Column("thanked", Integer, nullable=False, default=0),
    Column("helped", Integer, nullable=False, default=0),
    Column("ban_id", Text, unique=True),
    Column("banned_at", Double),
    Column("ban_reason", Text),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    device_link(primary_key=False),
    Column("role", Text, nullable=False),
    Column("expires_at", Double, index=True),
    Index(None, "device"),
)

service_keys = Table(
    "service_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("digest", Text, unique=True),  # null while revoked
    Column("scopes", JSON, nullable=False),
)

check_ins = Table(
    "check_ins",
    metadata,
    device_link(),
    Column("venue", Text, nullable=False, index=True),
    Column("site", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
)

# An index into the devices' preferences, which hold the hours.
usual_places = Table("usual_places", metadata, device_link(), Column("place_id", Text, primary_key=True, index=True))

# A row to lock, so that of two people who ask the same at once, the second finds the first one's question.
spots = Table("spots", metadata, Column("id", Text, primary_key=True), Column("locked_at", Double, nullable=False))

questions = Table(
    "questions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("spot", Text, nullable=False),
    Column("lat", Double, nullable=False),
    Column("lon", Double, nullable=False),
    Column("extent_m", Double, nullable=False),
    Column("place_id", Text),
    Column("place_name", Text),
    Column("building", Text),
    Column("floor", Text),
    Column("text", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("choices", JSON, nullable=False),
    Column("fresh_s", Double, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Column("wanted_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
    Column("closed", Boolean, nullable=False),
    Column("hidden", Boolean, nullable=False, default=False),
    Column("truth", Integer),  # of a test question
    Column("ungraded", Boolean, nullable=False, default=False, index=True),
    Column("reach", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("tally", JSON, nullable=False),
    # Totals, which outlast the links to devices.
    Column("invited", Integer, nullable=False, default=0),
    Column("first_answer_at", Double),
    Column("linked", Boolean, nullable=False, default=True),
    Index(None, "closed", "spot"),
    Index(None, "linked", "expires_at"),
)

followers = Table(
    "followers",
    metadata,
    question_link(),
    device_link(),
    Column("asked", Boolean, nullable=False),
    Column("following", Boolean, nullable=False),
    Column("notify", Boolean, nullable=False, default=False),
    Column("wrote", Boolean, nullable=False, default=False),  # rather than joined
    Column("thanked", JSON, nullable=False, default=[]),  # ids of answers
    Column("judged", Text),  # the answer that `was_right` is about
    Column("was_right", Boolean),
    Index(None, "device"),
)

answers = Table(
    "answers",
    metadata,
    Column("id", Text, primary_key=True),
    question_link(primary_key=False),
    device_link(primary_key=False),
    Column("choice", Integer),
    Column("text", Text),
    Column("created_at", Double, nullable=False),
    Column("basis", Text),
    Column("halvings", JSON(none_as_null=True)),
    Column("proven", Boolean, nullable=False, default=False),
    Column("cohort", Text),
    Column("by_venue", Boolean, nullable=False, default=False),
    Column("score", Double),
    Column("thanks", Integer, nullable=False, default=0),
    Column("was_right", Boolean),  # by the latest asker to say
    Column("hidden", Boolean, nullable=False, default=False),
    Column("lesson", JSON(none_as_null=True)),  # what its author's record has taken from it
    Index(None, "question", "created_at"),
    Index(None, "device", "question", unique=True),
)

invitations = Table(
    "invitations",
    metadata,
    question_link(),
    device_link(),
    Column("basis", Text),  # null where someone passed on a question that was only offered
    Column("created_at", Double, nullable=False),
    Column("promise", Double, nullable=False),
    Column("state", Text, nullable=False),
    Index(None, "question", "state"),
    Index(None, "device", "created_at"),
)
