import { expect, test } from "vitest";
import { BLANK, edited, faultOf, fill, renamed, requestFor, withForm, withSuggestion } from "./draft";
import { library } from "./samples";

const suggested = withSuggestion(BLANK, { text: "Is Harbour Library busy?", choices: ["Yes", "No"], ttl_minutes: 30 });
const target = { place: library };

test("a name is filled in as it is written", () => {
  expect(fill("Is <POI> open?", "$& $2 Store")).toBe("Is $& $2 Store open?");
});

test("suggestions leave alone what a person wrote", () => {
  const own = edited(suggested, { text: "Any seats?", ttl_minutes: 10 });
  expect(withSuggestion(own, { ...suggested, text: "Other" })).toEqual(own);
  expect(withForm(own, { choices: [], ttl_minutes: 60 })).toMatchObject({ choices: [], ttl_minutes: 10 });
});

test("another place takes the old one's name in the person's own words", () => {
  const own = edited(suggested, { text: "Any seats at Harbour Library, upstairs?" });
  expect(renamed(own, "Harbour Library", "Hill Cafe").text).toBe("Any seats at Hill Cafe, upstairs?");
  expect(renamed(own, "Elsewhere", "Hill Cafe")).toBe(own);
});

test.each([
  [{ text: " " }, /Write/],
  [{ choices: ["Yes", " "] }, /two to five/],
  [{ choices: ["Yes", "yes "] }, /the same/],
])("%j cannot be asked", (change, fault) => {
  expect(faultOf(edited(suggested, change), target)).toMatch(fault);
});

test("a question needs somewhere to be asked", () => {
  expect(faultOf(suggested, null)).toMatch(/Pick a place/);
  expect(faultOf(suggested, target)).toBeNull();
});

test("choices that belong to an earlier text are left to the server", () => {
  const retyped = edited(suggested, { text: "What is on the menu?" });
  expect(requestFor(retyped, target, false).choices).toBeUndefined();
  expect(requestFor(edited(retyped, { choices: [" Soup", "", "Rice"] }), target, false).choices).toEqual([
    "Soup",
    "Rice",
  ]);
});
