import { useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Box, Question } from "../api/types";
import { clusters } from "../logic/geography";
import { count, joined, timeLeft } from "../logic/words";
import { MapView } from "../map/MapView";
import type { Pin } from "../map/pins";
import { placeName } from "../questions/Heading";
import { now } from "../state/clock";
import { unhidden } from "../state/community";
import { position } from "../state/location";
import { Button, Caption } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { POLLING, TYPING, useLoad } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Fault } from "../ui/notices";
import { RightCard } from "./OneQuestion";
import { Screen } from "./Screen";

// The server's own default, which is about 100 KB each time that the map is polled.
const MOST_LOADED = 200;
// A few screens' worth.
const FIRST_LISTED = 20;

// A pin with its place's id takes the place of that label on the map.
const pinId = (question: Question) => question.place?.id ?? question.id;

function pinFor(cluster: [Question, ...Question[]]): Pin {
  const [first, second] = cluster;
  const places = new Set(cluster.map(pinId)).size;
  const label = places > 1 ? count(places, "place") : placeName(first);
  return { id: pinId(first), lat: first.lat, lon: first.lon, label, badge: second ? String(cluster.length) : "?" };
}

/** The map of public questions. */
export function Browse() {
  const [box, setBox] = useState<Box>();
  const [spot, setSpot] = useState<string>();
  const [opened, setOpened] = useState<Question>();
  const [all, setAll] = useState(false);
  const { value: inView, error } = useLoad(() => box && api.questionsWithin(box, MOST_LOADED), [box], {
    ...TYPING,
    ...POLLING,
  });
  const questions = unhidden(inView ?? []);
  const spots = box ? clusters(questions, box) : [];
  const spotOf = (id?: string) => spots.find(([first]) => pinId(first) === id);
  const there = spotOf(spot);
  const listed = there ?? questions;
  const isFull = inView?.length === MOST_LOADED;
  const pick = (id: string) => (spotOf(id)?.length === 1 ? setOpened(spotOf(id)?.[0]) : setSpot(id));

  return (
    <Screen title="Open questions">
      <div class="card where-card browse">
        <MapView
          label="Map of open questions"
          me={position.value}
          pins={spots.map((cluster) => ({ ...pinFor(cluster), picked: cluster === there }))}
          onPin={pick}
          onView={setBox}
        />
      </div>
      <Fault error={error} />
      <div class="spread">
        <p class="eyebrow" role="status">
          {inView && `${count(listed.length, "question")} ${there ? "at this pin" : isFull ? "on the map" : "in view"}`}
        </p>
        {there && (
          <Button look="chip" action={() => setSpot(undefined)}>
            Show all
          </Button>
        )}
      </div>
      {isFull && <small>These are only the newest. Zoom in for more.</small>}
      {listed.length > 0 && (
        <ul class="card rows">
          {listed.slice(0, all ? undefined : FIRST_LISTED).map((question) => (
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
      {!all && listed.length > FIRST_LISTED && (
        <Button action={() => setAll(true)}>Show {listed.length - FIRST_LISTED} more</Button>
      )}
      {opened && (
        <Dialog title="Question" onClose={() => setOpened(undefined)}>
          <RightCard question={opened} />
        </Dialog>
      )}
    </Screen>
  );
}
