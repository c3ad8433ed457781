import { expect, test } from "vitest";
import { chartTop, type Day, MEASURES } from "./measures";
import { positionText, readPosition } from "./place-form";
import { seeded } from "./samples";

const day = (questions: number, answered: number, median_first_answer_s: number | null, invitations: number): Day => ({
  day: "2030-05-01",
  questions,
  answered,
  median_first_answer_s,
  invitations,
});

test("a period's figures weigh each day by its questions", () => {
  const days = [day(1, 1, 600, 2), day(0, 0, null, 0), day(9, 4, 30, 13)];
  expect(MEASURES.map((measure) => measure.of(days))).toEqual([10, 0.5, 30, 3]);
});

test("a day without questions has no share, wait or rate", () => {
  expect(MEASURES.map((measure) => measure.of([day(0, 0, null, 0)]))).toEqual([0, null, null, null]);
});

test("a chart's top is round and holds every bar", () => {
  expect([[], [null, 3], [81], [100], [101]].map(chartTop)).toEqual([2, 4, 100, 100, 200]);
});

test("any position is read back as written", () => {
  const random = seeded(11);
  for (let round = 0; round < 500; round++) {
    const point = { lat: random() * 180 - 90, lon: random() * 360 - 180 };
    expect(readPosition(positionText(point))).toEqual({
      lat: expect.closeTo(point.lat, 5),
      lon: expect.closeTo(point.lon, 5),
    });
  }
});

test.each(["(-1.5, 103.25)", " −1.5 103.25 ", "-1.5;+103.25"])("%j is a position", (text) => {
  expect(readPosition(text)).toEqual({ lat: -1.5, lon: 103.25 });
});

test.each(["", "1.28", "1,28", "1,28 103,84", "103.84, 1.28", "1.28 S, 103.84 W"])("%j is not guessed at", (text) => {
  expect(readPosition(text)).toBeNull();
});
