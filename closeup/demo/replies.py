"""Made-up answers. Each question has a truth, drawn from its id, and most of those who answer report it."""

from random import Random

from closeup.questions.public import PublicQuestion

AGREEMENT = 0.9  # so that most questions settle at once, and now and then one shows a disagreement
REMARK_SHARE = 0.25
REMARKS = ("I'm here now.", "Just walked past.", "Checked a moment ago.", "As far as I can see.")
# By the first of these phrases that a question holds.
TEXTS = {
    ("how much", "price", "cost", "fee", "fare"): ("About $5.", "$8, going by the sign.", "Around $12 today."),
    ("when", "what time"): ("In about ten minutes.", "On the hour, says the notice.", "Not for another half hour."),
    ("where", "which"): ("The one by the main entrance.", "At the far end, on the left.", "Next to the lifts."),
    ("how long", "how far"): ("About five minutes.", "A quarter of an hour or so."),
    ("",): ("Much the same as on any other day.", "Nothing unusual that I can see.", "Busier than I expected."),
}


def make_up(question: PublicQuestion, chance: Random) -> dict[str, int | str]:
    """The body of one person's answer."""
    world = Random(question.id)
    if not question.choices:
        asked = question.text.casefold()
        fitting = next(texts for phrases, texts in TEXTS.items() if any(phrase in asked for phrase in phrases))
        return {"text": world.choice(fitting)}
    choice = world.randrange(len(question.choices))
    if chance.random() > AGREEMENT:
        choice = choice - 1 if choice else 1  # on a scale, people differ by a step
    return {"choice": choice, "text": chance.choice(REMARKS)} if chance.random() < REMARK_SHARE else {"choice": choice}
