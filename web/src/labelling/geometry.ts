/** The plane of likelihoods, and the line y = slope · x + intercept that parts it. */
import type { Schemas } from "../api/types";

export type Line = Required<Schemas["Line"]>;
export type Spot = { x: number; y: number };
export type Frame = { left: number; bottom: number; width: number; height: number };

const PADDING = 0.08;
// A lone item would otherwise have a frame of no size.
const LEAST_SPAN = 0.1;

export function frameAround(spots: Spot[]): Frame {
  const along = (values: number[]) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const span = Math.max(high - low, LEAST_SPAN) * (1 + 2 * PADDING);
    return [(low + high - span) / 2, span] as const;
  };
  const [left, width] = along(spots.map(({ x }) => x));
  const [bottom, height] = along(spots.map(({ y }) => y));
  return { left, bottom, width, height };
}

export const heightAt = ({ slope, intercept }: Line, x: number) => slope * x + intercept;

export const isCalledRelevant = (line: Line, { x, y }: Spot) => heightAt(line, x) > y;

export const through = ({ x, y }: Spot, slope: number): Line => ({ slope, intercept: y - slope * x });

/** Where the line crosses the frame's middle height: the point that it slides by and turns about. */
export function pivot({ slope, intercept }: Line, frame: Frame): Spot {
  const y = frame.bottom + frame.height / 2;
  return slope ? { x: (y - intercept) / slope, y } : { x: frame.left + frame.width / 2, y: intercept };
}
