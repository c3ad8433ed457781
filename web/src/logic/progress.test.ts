import { expect, test } from "vitest";
import { confidencePercent, isStale, stageOf, tallyRows, withQuestion } from "./progress";
import { answer, minutesOn, NOON, question } from "./samples";

const answers = [answer()];

test.each([
  [{}, "asking"],
  [{ reach: "nobody_nearby" }, "waiting"],
  [{ answers }, "confirming"],
  [{ answers, settled: true }, "answered"],
  [{ answers, reach: "nobody_nearby" }, "answered"],
  [{ answers, state: "closed" }, "closed"],
  [{ state: "closed" }, "unanswered"],
] as const)("a question with %j is at the stage %s", (changes, stage) => {
  expect(stageOf(question(changes), NOON)).toBe(stage);
});

test("a question closes by the clock even if the server never says so", () => {
  expect(stageOf(question({ expires_at: minutesOn(-1) }), NOON)).toBe("unanswered");
});

test("answers go stale when their freshness ends", () => {
  expect(isStale(question({ answers, fresh_until: minutesOn(1) }), NOON)).toBe(false);
  expect(isStale(question({ answers, fresh_until: minutesOn(-1) }), NOON)).toBe(true);
  expect(isStale(question(), NOON)).toBe(false);
});

test("a late reply does not undo a newer version", () => {
  const newer = question({ version: 3 });
  expect(withQuestion([newer], question({ version: 2 }))).toEqual([newer]);
  expect(withQuestion([question()], newer)).toEqual([newer]);
});

test("the verdict leads the tally, even against more votes", () => {
  const rows = tallyRows(
    question({ tally: [1, 3], verdict: { choice: 0, confidence: 0.6, as_of: minutesOn(0), support: "split" } }),
  );
  expect(rows.map(({ share, leads }) => [share, leads])).toEqual([
    [0.25, true],
    [0.75, false],
  ]);
});

test("nothing is shown as certain", () => {
  expect(confidencePercent(0.999)).toBe(99);
});
