import { count } from "../logic/words";
import { publicUrl, status } from "../state/status";
import { Link } from "../ui/controls";

export function FirstSteps() {
  const places = status.value?.places ?? 0;
  return (
    <section class="card stack" aria-label="What to do first">
      <h2>{places ? "No questions in this period" : "What to do first"}</h2>
      <ol class="first-steps">
        <li class={places ? "done" : ""}>
          <h3>Add your places</h3>
          {places ? (
            <p>{count(places, "place")} listed.</p>
          ) : (
            <>
              <p>
                Fetch a town from OpenStreetMap, import a file, or{" "}
                <Link to="/console?view=places">add a place by hand</Link>.
              </p>
              <code>closeup places fetch "Leiden"</code>
              <code>closeup places import places.csv</code>
            </>
          )}
        </li>
        <li>
          <h3>Bring in people who will answer</h3>
          <p>
            Send them to <a href="/app">{publicUrl("/app")}</a>, and{" "}
            <Link to="/console?view=posters">print posters</Link> for the busiest places. Phones need HTTPS; to try one
            on this network:
          </p>
          <code>closeup serve --phone</code>
        </li>
        <li>
          <h3>Ask a question</h3>
          <p>
            <a href="/">Search</a> for a place and what you want to know. Charts appear here with the first question.
          </p>
        </li>
      </ol>
    </section>
  );
}
