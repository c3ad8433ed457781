/** What the archive has on a search. It loads apart from the live results, and shows nothing where it has nothing. */
import "./archive.css";
import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { questionPath, webAddress } from "../logic/links";
import { joined } from "../logic/words";
import { now } from "../state/clock";
import { useLoad } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Usual } from "./Usual";
import { whenAnswered } from "./wording";

type Related = Schemas["Related"];

const SHOWN = 4;

interface PastProps {
  query: string;
  placeId?: string;
  /** The suggested question, whose pattern comes first. */
  question?: string;
  /** Questions that the page shows already, with their fresh answers. */
  except?: string[];
}

export function Past({ query, placeId, question, except = [] }: PastProps) {
  const { value = [], loading } = useLoad(() => api.related(query, placeId, SHOWN), [query, placeId]);
  // While another place's are loading, the last ones would pass for its own.
  const related = loading ? [] : value.filter(({ id }) => !except.includes(id));
  return (
    <>
      {placeId && <Usual key={placeId} placeId={placeId} question={question} />}
      {related.length > 0 && (
        <section class="stack tight" aria-label="Asked before">
          <h2 class="eyebrow">Asked before · not live</h2>
          <ol class="card rows">
            {related.map((one) => (
              <li key={one.id}>
                <PastQuestion related={one} elsewhere={!!placeId && !one.at_place} />
              </li>
            ))}
          </ol>
        </section>
      )}
    </>
  );
}

export function PastQuestion({ related, elsewhere = false }: { related: Related; elsewhere?: boolean }) {
  const { text, body, verdict, answers, place_name, source } = related;
  const href = source ? webAddress(related.url ?? "")?.href : questionPath(related.id);
  const place = place_name && (elsewhere ? `Another place: ${place_name}` : place_name);
  return (
    <article class="past" aria-label={text}>
      <h3 dir="auto">
        {href ? (
          <a href={href} rel="noreferrer">
            {text}
          </a>
        ) : (
          text
        )}
      </h3>
      {body && <Excerpt text={body} muted />}
      {verdict && (
        <p>
          The answer then: <strong dir="auto">{verdict}</strong>
        </p>
      )}
      {answers.map((answer) => (
        <Excerpt key={answer} text={answer} />
      ))}
      <small>
        <Icon name="clock" />
        <span>{joined(whenAnswered(related.as_of, now()), place, source && `From ${source}`)}</span>
      </small>
    </article>
  );
}

// About three lines on a phone.
const EXCERPT_LENGTH = 160;

function Excerpt({ text, muted = false }: { text: string; muted?: boolean }) {
  const look = muted ? "excerpt muted" : "excerpt";
  return text.length <= EXCERPT_LENGTH ? (
    <p class={look} dir="auto">
      {text}
    </p>
  ) : (
    <details class={look} dir="auto">
      <summary>
        <span>{text.slice(0, EXCERPT_LENGTH).replace(/\s+\S*$/, "")}… </span>
      </summary>
      {text}
    </details>
  );
}
