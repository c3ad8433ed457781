import { expect, test } from "vitest";
import { linkedQuestion } from "./links";
import { linkWords, logWords } from "./moderation";
import { answer, minutesOn, NOON } from "./samples";
import { outcomeWords, sourceWords, supportWords, unfolded } from "./trust";

test("a split promises more answers only while people are being asked", () => {
  expect(supportWords("split", "confirming")).toBe("People disagree. More are being asked.");
  expect(supportWords("split", "closed")).toBe("People disagree.");
});

test("folded answers wait behind the others, and none is dropped", () => {
  const answers = [..."abcde"].map((id) => answer({ id, folded: id === "b" }));
  expect(unfolded(answers).map((part) => part.map(({ id }) => id).join(""))).toEqual(["acd", "be"]);
});

test("a venue's answer is never passed off as a person's", () => {
  expect(sourceWords(answer({ by_venue: true, on_site: true }))).toBe("From the venue");
});

test.each([
  [{ helped: 14, outcome: "right" }, "Your answer helped 14 people · It was right"],
  [{ helped: 1, thanks: 1 }, "Your answer helped 1 person · Thanked"],
  [{}, ""],
] as const)("an own answer with %j reads %j", (changes, words) => {
  const own = { question_id: "q", answer_id: "a", helped: 0, thanks: 0, outcome: null };
  expect(outcomeWords({ ...own, ...changes })).toBe(words);
});

test("the log still reads once its post has been erased", () => {
  const entry = { at: minutesOn(0), reason: "", kind: null, text: null };
  expect(logWords({ ...entry, action: "hide", automatic: true })).toBe("Hid a post automatically");
  expect(logWords({ ...entry, action: "unban", automatic: false })).toBe("Lifted a ban");
});

test("a join link says when it has expired", () => {
  const link = { id: "l", name: "Staff", uses: 2, most_uses: 50, expires_at: minutesOn(-1) };
  expect(linkWords(link, NOON)).toBe("2 of 50 uses · expired");
});

test("either of a question's links gives its id", () => {
  const links = [" https://example.org/q/a1?from=chat", "https://example.org/app/q/a1", "https://example.org/"];
  expect(links.map(linkedQuestion)).toEqual(["a1", "a1", null]);
});
