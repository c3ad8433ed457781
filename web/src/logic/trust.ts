/** How far an answer can be trusted, and what came of one's own, in an asker's words. */
import type { Answer, Schemas } from "../api/types";
import type { Stage } from "./progress";
import { count, joined } from "./words";

type Support = Schemas["PublicVerdict"]["support"];

// More would push the next card off a phone's screen.
const FIRST_SHOWN = 3;

const SUPPORT: Record<Support, string> = {
  one_newcomer: "One answer, from someone new.",
  one_proven: "One answer, from someone who has been right before.",
  agreed: "People who are there agree.",
  split: "People disagree.",
  changed: "This has just changed. The newer answers count.",
  venue: "From the place's own system.",
  elsewhere: "Nobody who says so is known to be there.",
};

/** It promises more answers only while someone is in fact being asked. */
export const supportWords = (support: Support, stage: Stage) =>
  SUPPORT[support] + (support === "split" && stage === "confirming" ? " More are being asked." : "");

/** The answers shown at first, and those behind "more". The server's order is kept in each. */
export function unfolded(answers: Answer[]): [first: Answer[], rest: Answer[]] {
  const first = answers.filter(({ folded }) => !folded).slice(0, FIRST_SHOWN);
  return [first, answers.filter((answer) => !first.includes(answer))];
}

export const sourceWords = ({ by_venue, on_site }: Answer) =>
  by_venue ? "From the venue" : on_site ? "On site" : "Not on site";

export const people = (n: number) => count(n, "person", "people");

export const outcomeWords = (own?: Schemas["OwnAnswer"]) =>
  own
    ? joined(
        own.helped > 0 && `Your answer helped ${people(own.helped)}`,
        own.thanks > 0 && "Thanked",
        own.outcome && { right: "It was right", wrong: "It did not hold up" }[own.outcome],
      )
    : "";

export const standingWords = ({ points, helped }: Schemas["Standing"]) =>
  joined(count(points, "point"), helped > 0 && `${people(helped)} helped`);
