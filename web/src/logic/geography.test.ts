import { expect, test } from "vitest";
import { boxOf, clusters, corners, familyOf, metresApart, uncluttered, worthFraming } from "./geography";
import { seeded } from "./samples";

test("a view across the 180th meridian has its west east of its east, and back", () => {
  expect(boxOf([170, -20, 190, -10])).toEqual([170, -20, -170, -10]);
  expect(corners([170, -20, -170, -10])[1]).toEqual({ lat: -10, lon: 190 });
  expect(metresApart({ lat: 0, lon: 179.9995 }, { lat: 0, lon: -179.9995 })).toBeCloseTo(111, 0);
});

test("a view wider than the world is the world", () => {
  expect(boxOf([-400, -95, 400, 95])).toEqual([-180, -90, 180, 90]);
});

test("a match across town does not zoom the map out", () => {
  const near = [
    { lat: 1.28, lon: 103.84 },
    { lat: 1.281, lon: 103.84 },
  ];
  expect(worthFraming([...near, { lat: 1.4, lon: 103.7 }])).toEqual(near);
});

test("pins part as the map zooms in, except at one place", () => {
  const points = [0, 0, 0.01].map((lon) => ({ lat: 0, lon }));
  expect(clusters(points, [-1, -1, 1, 1])).toHaveLength(1);
  expect(clusters(points, [-0.02, -0.02, 0.02, 0.02]).map((cluster) => cluster.length)).toEqual([2, 1]);
});

test("no pixel is under two labels, and the first is always shown", () => {
  const random = seeded(7);
  const whole = (limit: number) => 1 + Math.floor(random() * limit);
  for (let round = 0; round < 50; round++) {
    const labels = Array.from({ length: 20 }, () => ({
      x: whole(20),
      y: whole(20),
      width: whole(8),
      height: whole(3),
    }));
    const shown = uncluttered(labels.map((label) => [label, { ...label, x: -label.x }]));
    const pixels = shown.flatMap(({ x, y, width, height }) =>
      Array.from({ length: width * height }, (_, n) => `${x + (n % width)},${y + Math.floor(n / width)}`),
    );
    expect(new Set(pixels).size).toBe(pixels.length);
    expect(shown[0]).toBe(labels[0]);
  }
});

test("a car park is not coloured as a park", () => {
  expect(["car_park", "Park", "barber", ""].map(familyOf)).toEqual(["transport", "outdoors", "other", "other"]);
});
