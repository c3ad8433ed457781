import { expect, test } from "vitest";
import { daysName, isDuring } from "./preferences";
import { minutesOn, NOON } from "./samples";
import { age, distance, seconds, timeLeft } from "./words";

test("ages are rounded down, and a clock that runs behind gives none in the future", () => {
  const ages = [1, -0.9, -59.9, -60, -1500].map((minutes) => age(minutesOn(minutes), NOON));
  expect(ages).toEqual(["just now", "just now", "59 min ago", "1 h ago", "1 day ago"]);
});

test("rounding carries into the next unit", () => {
  expect([0.5, 59.7, 90].map((minutes) => timeLeft(minutesOn(minutes), NOON))).toEqual([
    "under a minute left",
    "1 h left",
    "1 h 30 min left",
  ]);
  expect([2, 996, 1250, 12_400].map(distance)).toEqual(["10 m", "1 km", "1.3 km", "12 km"]);
  expect([45, 119.6].map(seconds)).toEqual(["45 s", "2 min"]);
});

test.each([
  ["22:00", "07:00", [true, false, false, true]],
  ["07:00", "22:00", [false, true, true, false]],
  ["09:00", "09:00", [true, true, true, true]],
])("from %s to %s holds the hours that the server takes it to", (start, end, held) => {
  const times = [6, 7, 21, 22].map((hour) => new Date(2030, 4, 1, hour).getTime());
  expect(times.map((time) => isDuring({ start, end }, time))).toEqual(held);
});

test("days are named in the week's order", () => {
  expect(
    [
      [4, 3, 2, 1, 0],
      [6, 0],
    ].map(daysName),
  ).toEqual(["Weekdays", "Mon, Sun"]);
});
