import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { csv } from "../logic/csv";
import { type Day, MEASURES } from "../logic/measures";
import { count } from "../logic/words";
import { status } from "../state/status";
import { Button, Link, Select } from "../ui/controls";
import { download } from "../ui/giving";
import { useLoad } from "../ui/hooks";
import { Fault } from "../ui/notices";
import { admin } from "./admin";
import { Chart } from "./Chart";
import { FirstSteps } from "./FirstSteps";

const DAY_COLUMNS = ["day", "questions", "answered", "median_first_answer_s", "invitations"] as const;
const PLACE_COLUMNS = ["id", "name", "questions", "answered"] as const;

const saveCsv = <Column extends string>(
  name: string,
  columns: readonly Column[],
  rows: Record<Column, string | number | null>[],
) =>
  download(`${name}.csv`, "text/csv", csv([[...columns], ...rows.map((row) => columns.map((column) => row[column]))]));

export function Overview() {
  const [period, setPeriod] = useState(14);
  const { value: stats, error } = useLoad(() => admin.stats(period), [period], { everyMs: 30_000 });
  const days: Day[] = stats?.days ?? [];
  const asked = days.some(({ questions }) => questions > 0);
  return (
    <>
      <div class="actions">
        <h1 class="gap">Overview</h1>
        <Select
          label="Last"
          value={period}
          options={[7, 14, 30, 90]}
          name={(n) => count(n, "day")}
          onChange={setPeriod}
        />
        {asked && (
          <Button icon="download" aria-label="Export the days as CSV" action={() => saveCsv("days", DAY_COLUMNS, days)}>
            CSV
          </Button>
        )}
      </div>
      <Fault error={error} />
      {stats && (!asked || status.value?.places === 0) && <FirstSteps />}
      {stats && asked && (
        <>
          <div class="charts">
            {MEASURES.map((measure) => (
              <Chart key={measure.title} measure={measure} days={days} />
            ))}
          </div>
          <Unanswered places={stats.unanswered_places} />
        </>
      )}
    </>
  );
}

const Unanswered = ({ places }: { places: Schemas["Stats"]["unanswered_places"] }) => (
  <section class="card stack" aria-label="Where nobody answers">
    <div class="spread">
      <div>
        <h2>Where nobody answers</h2>
        <small>
          {places.length
            ? "Often asked about and seldom answered. A poster there helps."
            : "No place has been left without an answer."}
        </small>
      </div>
      {places.length > 0 && (
        <Button
          icon="download"
          aria-label="Export the places as CSV"
          action={() => saveCsv("unanswered-places", PLACE_COLUMNS, places)}
        >
          CSV
        </Button>
      )}
    </div>
    {places.length > 0 && (
      <table>
        <thead>
          <tr>
            <th>Place</th>
            <th>Asked</th>
            <th>Answered</th>
            <th>
              <span class="unseen">Poster</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {places.map(({ id, name, questions, answered }) => (
            <tr key={id}>
              <td>
                <bdi>{name}</bdi>
              </td>
              <td>{questions}</td>
              <td>{answered}</td>
              <td>
                <Link to={`/console?${new URLSearchParams({ view: "posters", place: id })}`}>Poster</Link>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    )}
  </section>
);
