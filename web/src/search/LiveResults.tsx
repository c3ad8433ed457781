import { useEffect, useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Question, SearchResult } from "../api/types";
import { Past } from "../archive/Past";
import { BLANK, edited, fill, renamed, type Target, withSuggestion } from "../logic/draft";
import { Composer } from "../questions/Composer";
import { Findings } from "../questions/Findings";
import { Heading } from "../questions/Heading";
import { NoteList } from "../questions/Notes";
import { QuestionCard } from "../questions/QuestionCard";
import { Reaction } from "../questions/Reaction";
import { ReportButton } from "../questions/Reporting";
import { Where } from "../questions/Where";
import { unhidden } from "../state/community";
import { position } from "../state/location";
import { followedQuestion } from "../state/questions";
import { Button } from "../ui/controls";
import { useKept, useLoad } from "../ui/hooks";
import { Note } from "../ui/notices";
import { Offer, YourQuestions } from "./asides";

// More would push the Ask button off a phone's screen.
const ALTERNATIVES_SHOWN = 2;

function firstTarget({ live, places, here }: SearchResult): Target | null {
  // What matches a generic query is often an accident of spelling, so it is listed but not picked.
  if (live && places[0]) return { place: places[0] };
  return here && position.value ? { point: position.value } : null;
}

export function LiveResults({ query, result }: { query: string; result: SearchResult }) {
  const { suggestion } = result;
  const [chosen, setChosen] = useKept<Target>("target");
  const target = chosen ?? firstTarget(result);
  const [draft, setDraft] = useState(suggestion ? withSuggestion(BLANK, suggestion) : edited(BLANK, { text: query }));
  const [askedId, setAskedId] = useKept<string>("asked");
  const asked = followedQuestion(askedId);

  // Another place has other fresh answers, and the question takes its name.
  const placeId = target?.place?.id;
  const { value: there, loading } = useLoad(
    () => (placeId && placeId !== result.places[0]?.id ? api.search(query, position.value, placeId) : result),
    [placeId],
  );
  const name = target?.place?.name ?? result.place_text ?? "this spot";
  const [nameInText, setNameInText] = useState(result.places[0]?.name ?? result.place_text);
  useEffect(() => {
    setDraft((old) => renamed(old, nameInText, name));
    setNameInText(name);
  }, [name]);
  useEffect(() => {
    const suggested = there?.suggestion;
    if (suggested && placeId) setDraft((old) => withSuggestion(old, suggested));
  }, [there]);

  const known = placeId && !loading ? there : undefined;
  const { answered = [], notes = [] } = (placeId && placeId === result.places[0]?.id ? result : known) ?? {};
  const fresh = unhidden(answered).filter(({ id }) => id !== asked?.id);
  function pick(picked: Target) {
    setChosen(picked);
    setAskedId(undefined);
  }
  return (
    <>
      <div class="stack first">
        <NoteList notes={notes} />
        {fresh.map((question) => (
          <FreshAnswer key={question.id} question={question} />
        ))}
        {!target && result.here && (
          <Note icon="locate">Use the location button in the search box, or pick the place on the map.</Note>
        )}
        {!target && !result.here && !result.places.length && result.place_text && (
          <Note icon="pin">
            “<bdi>{result.place_text}</bdi>” is not a listed place. Drop a pin on the map to ask there.
          </Note>
        )}
        {asked ? (
          <>
            <QuestionCard question={asked} justAsked />
            <Button look="quiet" icon="plus" action={() => setAskedId(undefined)}>
              Ask something else here
            </Button>
          </>
        ) : (
          <Composer draft={draft} target={target} onChange={setDraft} onAsked={({ id }) => setAskedId(id)}>
            {!!suggestion?.alternatives.length && (
              <details class="alternatives">
                <summary>Not what you meant?</summary>
                {[suggestion, ...suggestion.alternatives]
                  .map((other) => ({ ...other, text: fill(other.template, name) }))
                  .filter(({ text }) => text !== draft.text)
                  .slice(0, ALTERNATIVES_SHOWN)
                  .map((other) => (
                    <Button
                      key={other.text}
                      look="chip"
                      action={() => setDraft(edited(withSuggestion(BLANK, other), { text: other.text }))}
                    >
                      {other.text}
                    </Button>
                  ))}
              </details>
            )}
          </Composer>
        )}
      </div>
      <div class="stack beside">
        <Where matches={result.places} target={target} onPick={pick} />
      </div>
      <div class="stack yours">
        <Offer />
        <YourQuestions except={[askedId ?? "", ...fresh.map(({ id }) => id)]} />
        <Past query={query} placeId={placeId} question={there?.suggestion?.text} except={fresh.map(({ id }) => id)} />
      </div>
    </>
  );
}

function FreshAnswer({ question }: { question: Question }) {
  const live = followedQuestion(question.id);
  if (live) return <QuestionCard question={live} />;
  return (
    <article class="card question" aria-label={question.text}>
      <div class="spread">
        <p class="stage answered">Already answered</p>
        <ReportButton kind="question" id={question.id} text={question.text} />
      </div>
      <Heading question={question} />
      <Findings question={question} />
      <Reaction question={question} />
    </article>
  );
}
