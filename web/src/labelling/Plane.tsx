import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { frameAround, heightAt, isCalledRelevant, type Line, pivot, through } from "./geometry";

type Item = Schemas["Item"];

const [WIDTH, HEIGHT] = [600, 400];
// An upright line has no slope to send.
const [FLATTEST_DEGREES, STEEPEST_DEGREES] = [5, 88];

interface PlaneProps {
  items: Item[];
  line: Line;
  picked?: string;
  onPick(id: string): void;
  onMove(line: Line): Promise<void>;
}

export function Plane({ items, line: saved, picked, onPick, onMove }: PlaneProps) {
  const [held, setHeld] = useState<Line>();
  const line = held ?? saved;
  const frame = frameAround(items);
  const right = frame.left + frame.width;
  const across = (x: number) => ((x - frame.left) / frame.width) * WIDTH;
  const down = (y: number) => (1 - (y - frame.bottom) / frame.height) * HEIGHT;
  const stroke = `M0 ${down(heightAt(line, frame.left))}L${WIDTH} ${down(heightAt(line, right))}`;
  const centre = pivot(line, frame);

  function drag(event: PointerEvent & { currentTarget: SVGPathElement }) {
    const box = event.currentTarget.ownerSVGElement?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const within = (share: number) => Math.min(1, Math.max(0, share));
    const x = frame.left + within((event.clientX - box.left) / box.width) * frame.width;
    const y = frame.bottom + within((box.bottom - event.clientY) / box.height) * frame.height;
    setHeld(through({ x, y }, line.slope));
  }
  const save = (moved: Line) => onMove(moved).then(() => setHeld((latest) => (latest === moved ? undefined : latest)));
  function slider(lineAt: (value: number) => Line) {
    const move = (event: { currentTarget: HTMLInputElement }) => {
      const moved = lineAt(event.currentTarget.valueAsNumber);
      setHeld(moved);
      return moved;
    };
    return {
      onInput: move,
      onChange: (event: Parameters<typeof move>[0]) => save(move(event)),
    };
  }

  const called = items.filter((item) => isCalledRelevant(line, item)).length;
  return (
    <section class="card stack tight" aria-label="The plane">
      <div class="plane">
        <small class="up">More like the rest →</small>
        <svg
          viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
          role="img"
          aria-label={`${called} of ${items.length} items are called relevant`}
        >
          <path class="called" d={`${stroke}V${100 * HEIGHT}H0z`} />
          <path class="line" d={stroke} />
          <path
            class="grip"
            d={stroke}
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={drag}
            onPointerUp={() => held && save(held)}
          />
          {items.map((item) => (
            <g
              key={item.id}
              transform={`translate(${across(item.x)} ${down(item.y)})`}
              onPointerUp={() => onPick(item.id)}
            >
              <circle class={item.id === picked ? "halo picked" : "halo"} r="11" />
              <Mark {...item} />
            </g>
          ))}
        </svg>
        <small class="along">More like what is relevant →</small>
      </div>
      <ul class="key">
        {KEY.map(([name, look]) => (
          <li key={name}>
            <svg viewBox="-9 -9 18 18" aria-hidden="true">
              <Mark {...look} />
            </svg>
            {name}
          </li>
        ))}
      </ul>
      <div class="actions sliders">
        <label class="labelled">
          <span>Move the line</span>
          <input
            type="range"
            min={frame.left}
            max={right}
            step={frame.width / 100}
            value={centre.x}
            aria-valuetext={`${called} called relevant`}
            {...slider((x) => through({ ...centre, x }, line.slope))}
          />
        </label>
        <label class="labelled">
          <span>Turn the line</span>
          <input
            type="range"
            min={FLATTEST_DEGREES}
            max={STEEPEST_DEGREES}
            value={(Math.atan(line.slope) * 180) / Math.PI}
            {...slider((degrees) => through(centre, Math.tan((degrees * Math.PI) / 180)))}
          />
        </label>
      </div>
      <small>Drag the line until the relevant points lie on its shaded side. Pick any point to read it.</small>
    </section>
  );
}

type Look = Partial<Pick<Item, "pooled" | "relevant" | "use">>;

const KEY: [string, Look][] = [
  ["In the pool", { pooled: true }],
  ["Further out", {}],
  ["Relevant", { relevant: true, use: "training" }],
  ["Not relevant", { relevant: false, use: "training" }],
  ["Validation point", { relevant: true, use: "validation" }],
];

const Mark = ({ pooled, relevant, use }: Look) => (
  <g class={use ? (relevant ? "mark relevant" : "mark irrelevant") : pooled ? "mark pooled" : "mark"}>
    {use === "validation" && <path class="boxed" d="M-8-8H8V8H-8z" />}
    {relevant === false ? <path d="m-4-4 8 8m0-8-8 8" /> : <circle r={use ? 5.5 : pooled ? 4.5 : 3} />}
  </g>
);
