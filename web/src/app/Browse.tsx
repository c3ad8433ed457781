import { useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Box, Question } from "../api/types";
import { bySpot } from "../logic/progress";
import { count, joined, timeLeft } from "../logic/words";
import { MapView } from "../map/MapView";
import { POLLING } from "../questions/AnswerCard";
import { placeName } from "../questions/Heading";
import { now } from "../state/clock";
import { position } from "../state/location";
import { Button, Caption } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { TYPING, useLoad } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Fault } from "../ui/notices";
import { RightCard } from "./OneQuestion";
import { Screen } from "./Screen";

/** The map of public questions. */
export function Browse() {
  const [box, setBox] = useState<Box>();
  const [start] = useState(position.value);
  const [spot, setSpot] = useState<string>();
  const [opened, setOpened] = useState<Question>();
  const { value: questions = [], error } = useLoad(() => box && api.questionsWithin(box), [box], {
    ...TYPING,
    ...POLLING,
  });
  const spots = bySpot(questions);
  const there = spots.find(({ id }) => id === spot);
  const listed = there?.questions ?? questions;
  function pick(id: string) {
    const [only, another] = spots.find((other) => other.id === id)?.questions ?? [];
    if (another) setSpot(id);
    else setOpened(only);
  }
  return (
    <Screen title="Open questions">
      <div class="card where-card browse">
        <MapView
          label="Map of open questions"
          frame={start ? [start] : []}
          me={position.value}
          pins={spots.map(({ id, first, questions }) => ({
            id,
            lat: first.lat,
            lon: first.lon,
            label: placeName(first),
            badge: questions.length > 1 ? String(questions.length) : "?",
            picked: id === spot,
          }))}
          onPin={pick}
          onView={setBox}
        />
      </div>
      <Fault error={error} />
      <div class="spread">
        <h2 class="eyebrow" aria-live="polite">
          {count(listed.length, "question")} {there ? "at this pin" : "in view"}
        </h2>
        {there && (
          <Button look="chip" action={() => setSpot(undefined)}>
            Show all
          </Button>
        )}
      </div>
      {listed.length > 0 && (
        <ul class="card rows">
          {listed.map((question) => (
            <li key={question.id}>
              <button type="button" class="row" onClick={() => setOpened(question)}>
                <Caption
                  title={question.text}
                  hint={joined(placeName(question), timeLeft(question.expires_at, now()))}
                />
                <Icon name="next" />
              </button>
            </li>
          ))}
        </ul>
      )}
      {opened && (
        <Dialog title="Question" onClose={() => setOpened(undefined)}>
          <RightCard question={opened} />
        </Dialog>
      )}
    </Screen>
  );
}
