import { useEffect } from "preact/hooks";
import { api } from "../api/routes";
import { answerPath } from "../logic/links";
import { isOpen } from "../logic/progress";
import { MapView } from "../map/MapView";
import { placeName } from "../questions/Heading";
import { QuestionCard } from "../questions/QuestionCard";
import { HiddenNote } from "../questions/Reporting";
import { now } from "../state/clock";
import { hiddenIds } from "../state/community";
import { follow, followedQuestion } from "../state/questions";
import { sayError } from "../state/toast";
import { useLoad, useTitle } from "../ui/hooks";
import { Fault, Loading } from "../ui/notices";

/** The page behind a question's link. */
export function Shared({ id }: { id: string }) {
  const live = followedQuestion(id);
  // Loaded again when it stops being followed, which is how an erased question disappears.
  const { value, error } = useLoad(() => api.question(id), [!live]);
  const hidden = hiddenIds.value.includes(id);
  const question = hidden ? undefined : (live ?? value);
  useTitle(question?.text ?? "");
  useEffect(() => {
    if (value && !hidden && isOpen(value, now())) follow(id).catch(sayError);
  }, [value?.id]);
  const point = question ? [{ lat: question.lat, lon: question.lon }] : [];
  return (
    <main class="results">
      <h1 class="unseen">A shared question</h1>
      <div class="stack first">
        {question && <QuestionCard question={question} />}
        {!question && (hidden ? <HiddenNote /> : error ? <Fault error={error} /> : <Loading />)}
        {question && isOpen(question, now()) && (
          <a class="button quiet" href={answerPath(id)}>
            Are you there? Answer it
          </a>
        )}
      </div>
      {question && (
        <div class="card where-card beside">
          <MapView
            label="Map of the place"
            frame={point}
            pins={point.map((at) => ({
              ...at,
              id: question.place?.id ?? id,
              label: placeName(question),
              badge: "?",
              picked: true,
            }))}
          />
        </div>
      )}
    </main>
  );
}
