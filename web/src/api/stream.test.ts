import { expect, test } from "vitest";
import { waitMs } from "./stream";

test("reconnecting starts quickly, is spread out, and never gives up", () => {
  expect([waitMs(0, 0), waitMs(0, 1), waitMs(2, 1), waitMs(5000, 1)]).toEqual([250, 500, 2000, 8000]);
});
