"""Points, badges and the asking allowance. All of them come from being right or useful, none from volume alone."""

from msgspec import Struct

from closeup.trust.record import PROVEN_RIGHT, Lesson, Record

# A guess at yes or no is worth nothing on average.
POINTS = {True: 10, False: -10, None: 0}
POINTS_FOR_THANKS = 3
# New questions in a day. Each one interrupts three people or more, so whoever asks a lot should answer too.
ALLOWANCE, MORE_FOR_AN_ANSWER, LARGEST_ALLOWANCE = 10, 2, 100


class Badge(Struct, frozen=True):
    id: str
    name: str
    description: str
    earned: bool


def points(lesson: Lesson | None) -> int:
    return POINTS[lesson.right] if lesson else 0


def allowance(record: Record, answered_today: int) -> int:
    """Each answer given on site in the past day adds to it, and each right one does for good."""
    earned = MORE_FOR_AN_ANSWER * answered_today + max(0, record.right - record.wrong)
    return min(ALLOWANCE + earned, LARGEST_ALLOWANCE)


def badges(record: Record, helped: int) -> list[Badge]:
    right, wrong = record.right, record.wrong
    return [
        Badge("borne_out", "Borne out", "Someone else confirmed an answer of yours.", right > 0),
        Badge("proven", "Proven", f"{PROVEN_RIGHT} answers confirmed, and three in four right.", record.proven),
        Badge("sharp_eyed", "Sharp-eyed", "25 answers confirmed, and nine in ten right.", right >= max(25, 9 * wrong)),
        Badge("good_neighbour", "Good neighbour", "Proven, and 100 people helped.", record.proven and helped >= 100),
        Badge("landmark", "Landmark", "100 answers confirmed, and 19 in 20 right.", right >= max(100, 19 * wrong)),
    ]
