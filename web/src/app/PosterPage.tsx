import { api } from "../api/routes";
import { clockTime, count } from "../logic/words";
import { POLLING } from "../questions/AnswerCard";
import { Invitations, unanswered, uninvited } from "../questions/Invitations";
import { PlaceNotes } from "../questions/Notes";

import { BRIEF_STAY_MINUTES, checkIn, checkOut, stay } from "../state/check-in";
import { invitations } from "../state/questions";
import { Button, Caption, Link } from "../ui/controls";
import { useLoad, useTitle } from "../ui/hooks";
import { Brand, Empty, Fault, Loading } from "../ui/notices";
import { useAnsweredBefore } from "./OneQuestion";

/** Where a poster's QR code leads: one tap to say "I'm here", and one to answer. */
export function PosterPage({ placeId }: { placeId: string }) {
  const { value: place, error } = useLoad(() => api.place(placeId), []);
  const { value: open = [] } = useLoad(() => api.questionsAt(placeId), [], POLLING);
  const { value: before = [] } = useAnsweredBefore();
  useTitle(place?.name ?? "");
  const checkedIn = stay();

  const fresh = open.filter(({ id }) => !before.some((other) => other.id === id));
  const waiting = unanswered([...fresh.map(uninvited), ...invitations.value]);
  return (
    <main class="screen stack welcome">
      <Brand />
      <h1 dir="auto">{place?.name ?? "Check in"}</h1>
      <Fault error={error} />
      {!place && !error && <Loading />}
      {place && checkedIn?.place.id !== placeId && (
        <>
          <Empty
            icon="chat"
            title={waiting.length ? `${count(waiting.length, "question")} waiting` : "Help people on their way"}
          >
            <p>People want to know how it is here right now. One tap from you tells them.</p>
          </Empty>
          <Button look="primary" icon="pin" action={() => checkIn(placeId, BRIEF_STAY_MINUTES)}>
            I'm here
          </Button>
          <small class="centred">
            This checks you in for {BRIEF_STAY_MINUTES} minutes. There is no account, nothing to install, and your
            location is not read.
          </small>
        </>
      )}
      {place && checkedIn?.place.id === placeId && (
        <>
          <div class="presence row on">
            <Caption title="Checked in" hint={`Until ${clockTime(checkedIn.until)}`} />
            <Button action={checkOut}>Leave</Button>
          </div>
          <Invitations waiting={waiting}>
            <Empty icon="inbox" title="Nothing to answer just now">
              <p>Keep this page open, and any new question appears here.</p>
            </Empty>
          </Invitations>
        </>
      )}
      {place && <PlaceNotes placeId={placeId} posting={checkedIn?.place.id === placeId} />}
      <Link class="button quiet last" to="/app">
        Open the CloseUp app
      </Link>
    </main>
  );
}
