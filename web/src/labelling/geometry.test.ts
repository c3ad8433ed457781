import { expect, test } from "vitest";
import { frameAround, isCalledRelevant, pivot, through } from "./geometry";

const SPOTS = [
  { x: 0.6, y: 0.1 },
  { x: -0.1, y: 0.4 },
];

test("what is likelier among the relevant lies on the relevant side of the diagonal", () =>
  expect(SPOTS.map((spot) => isCalledRelevant({ slope: 1, intercept: 0 }, spot))).toEqual([true, false]));

test("turning the line leaves its pivot where it was", () => {
  const frame = frameAround(SPOTS);
  const before = pivot({ slope: 1, intercept: -0.1 }, frame);
  expect(pivot(through(before, 3), frame).x).toBeCloseTo(before.x);
});

test("a lone item gets a frame with room around it", () =>
  expect(frameAround([{ x: 1, y: 1 }]).width).toBeGreaterThan(0));
