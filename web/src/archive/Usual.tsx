/** What is usual at a place: a sentence, and the week by hour in the place's own time. */
import { useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { WEEKDAYS } from "../logic/words";
import { useLoad } from "../ui/hooks";
import { hourName } from "./wording";

type Cell = Schemas["UsualHour"];

const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const NAMED_HOURS = [0, 6, 12, 18];

export function Usual({ placeId, question }: { placeId: string; question?: string }) {
  const { value: usual } = useLoad(() => api.usual(placeId, question), [question]);
  const [pointed, setPointed] = useState<Cell>();
  const pattern = usual?.patterns[0];
  if (!usual || !pattern) return null;
  const cellAt = (weekday: number, hour: number) =>
    pattern.hours.find((cell) => cell.weekday === weekday && cell.hour === hour);
  const look = (choice: number | null) => (choice === null ? "mixed" : `choice-${choice}`);
  const seen = [...new Set(pattern.hours.map(({ choice }) => choice))].sort();
  const readout = [...new Set(pattern.hours.map(({ summary }) => summary))].join(". ");
  return (
    <section class="card stack tight usual" aria-label="What is usual">
      <h2 class="eyebrow">What is usual · not live</h2>
      <div>
        <h3 dir="auto">{pattern.summary}</h3>
        <small dir="auto">From past answers to “{pattern.question}”</small>
      </div>
      <div
        class="week"
        role="img"
        aria-label={readout}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointed(undefined)}
      >
        {WEEKDAYS.map((name, weekday) => [
          <small key={name}>{name}</small>,
          ...HOURS.map((hour) => {
            const cell = cellAt(weekday, hour);
            const isNow = weekday === usual.weekday && hour === usual.hour;
            return (
              <i
                key={`${name}${hour}`}
                class={`${cell ? look(cell.choice) : ""} ${isNow ? "now" : ""}`}
                onPointerEnter={() => setPointed(cell)}
              />
            );
          }),
        ])}
        <span />
        {NAMED_HOURS.map((hour) => (
          <small key={hour} class="hour">
            {hourName(hour)}
          </small>
        ))}
      </div>
      <ul class="key">
        {seen.map((choice) => (
          <li key={choice}>
            <i class={look(choice)} /> <bdi>{choice === null ? "Varies" : pattern.choices[choice]}</bdi>
          </li>
        ))}
        <li>
          <i /> Too few reports
        </li>
        <li>
          <i class="now" /> Now
        </li>
      </ul>
      <small>{pointed?.summary ?? `Local time there (${usual.time_zone.replaceAll("_", " ")})`}</small>
    </section>
  );
}
