import { expect, test } from "vitest";
import { hourName, whenAnswered } from "./wording";

const NOW = Date.parse("2030-06-15T12:00:00Z");

test.each([
  [null, "Undated"],
  ["2031-01-01T00:00:00Z", "Undated"],
  ["2030-06-15T11:59:40Z", "A moment ago"],
  ["2030-06-12T11:00:00Z", "3 days ago"],
  ["2030-01-10T12:00:00Z", "5 months ago"],
  ["2027-05-01T12:00:00Z", "3 years ago"],
])("an answer of %s is worded as %s", (time, words) => expect(whenAnswered(time, NOW)).toBe(words));

test("midnight and noon are both twelve", () => expect([0, 12, 18].map(hourName)).toEqual(["12am", "12pm", "6pm"]));
