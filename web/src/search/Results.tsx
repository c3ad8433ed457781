import { api } from "../api/routes";
import { Past } from "../archive/Past";
import { NoteList } from "../questions/Notes";
import { position } from "../state/location";
import { Button, Caption } from "../ui/controls";
import { useKept, useLoad, useTitle } from "../ui/hooks";
import { Fault, Loading } from "../ui/notices";
import { Offer, YourQuestions } from "./asides";
import { LiveResults } from "./LiveResults";
import { WebResults } from "./WebResults";

export function Results({ query }: { query: string }) {
  useTitle(query);
  const { value: result, error } = useLoad(() => api.search(query, position.value), [position.value !== null]);
  const [askAnyway, setAskAnyway] = useKept<boolean>("askAnyway");
  const live = result && (result.live || askAnyway);
  return (
    <main class="results">
      <h1 class="unseen">Results for {query}</h1>
      {live ? (
        <LiveResults query={query} result={result} />
      ) : (
        <div class="stack first">
          <Fault error={error} />
          {!result && !error && <Loading />}
          <NoteList notes={result?.notes ?? []} />
          {result && (
            <div class="card spread wrap">
              <Caption
                title="This looks like one for the web"
                hint="If it is about how a place is right now, people there can tell you."
              />
              <Button icon="chat" action={() => setAskAnyway(true)}>
                Ask people anyway
              </Button>
            </div>
          )}
        </div>
      )}
      <div class="stack web">
        {result && !live && <Past query={query} />}
        <WebResults query={query} />
      </div>
      {!live && (
        <div class="stack beside">
          <Offer />
          <YourQuestions />
        </div>
      )}
    </main>
  );
}
