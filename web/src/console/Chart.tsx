import { chartTop, type Day, dayName, type Measure } from "../logic/measures";

/** One measure: its figure for the period, and a bar for each day. The bars are a list, so they can be read aloud. */
export function Chart({ measure, days }: { measure: Measure; days: Day[] }) {
  const bars = days.map((day) => ({ name: dayName(day.day), value: measure.of([day]) }));
  const top = measure.top ?? chartTop(bars.map(({ value }) => value));
  const shown = (value: number | null) => (value === null ? "–" : measure.format(value));
  return (
    <section class="card chart" aria-label={measure.title}>
      <h2 class="eyebrow">{measure.title}</h2>
      <p class="figure">
        <strong>{shown(measure.of(days))}</strong> <small>{measure.meaning}</small>
      </p>
      <div class="axis values" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{shown(value)}</span>
        ))}
      </div>
      <ol class="bars">
        {bars.map(({ name, value }) => (
          <li key={name} style={{ "--height": (value ?? 0) / top }}>
            <span>
              {name}: {shown(value)}
            </span>
          </li>
        ))}
      </ol>
      <div class="axis days" aria-hidden="true">
        <span>{bars[0]?.name}</span>
        <span>{bars.at(-1)?.name}</span>
      </div>
    </section>
  );
}
