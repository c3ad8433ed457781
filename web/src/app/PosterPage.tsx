import { useState } from "preact/hooks";
import { failedWith } from "../api/http";
import { api } from "../api/routes";
import type { Place } from "../api/types";
import { BLANK, type Draft } from "../logic/draft";
import { isStale, newestFirst } from "../logic/progress";
import { count } from "../logic/words";
import { Composer } from "../questions/Composer";
import { Invitations, unanswered, uninvited } from "../questions/Invitations";
import { PlaceNotes } from "../questions/Notes";
import { QuestionCard } from "../questions/QuestionCard";
import { BRIEF_STAY_MINUTES, checkIn, stay } from "../state/check-in";
import { now } from "../state/clock";
import { askedIds, followed, invitations } from "../state/questions";
import { Button, Link } from "../ui/controls";
import { POLLING, useLoad, useTitle } from "../ui/hooks";
import { Brand, Empty, Fault, Loading } from "../ui/notices";
import { useAnsweredBefore } from "./OneQuestion";
import { CheckedIn } from "./Presence";

/** Where a poster's QR code leads: one tap to say "I'm here", and one to answer. */
export function PosterPage({ placeId }: { placeId: string }) {
  const { value: place, error } = useLoad(() => api.place(placeId), []);
  useTitle(place?.name ?? "");
  return (
    <main class="screen stack welcome">
      <Brand />
      <h1 dir="auto">{place?.name ?? "Check in"}</h1>
      {place ? (
        <>
          <Answering placeId={place.id} />
          <PlaceNotes placeId={place.id} posting={stay()?.place.id === place.id} />
          <Asking place={place} />
        </>
      ) : error ? (
        <Fault error={failedWith(error, 404) ? "This poster is out of date. Its place is no longer listed." : error} />
      ) : (
        <Loading />
      )}
      <Link class="button quiet last" to="/app">
        Open the CloseUp app
      </Link>
    </main>
  );
}

function Answering({ placeId }: { placeId: string }) {
  const { value: open = [] } = useLoad(() => api.questionsAt(placeId), [], POLLING);
  const { value: before = [] } = useAnsweredBefore();
  const wanted = open
    .filter((question) => !question.settled || isStale(question, now()))
    .filter(({ id }) => !before.some((other) => other.id === id));
  const waiting = unanswered([...wanted.map(uninvited), ...invitations.value]);
  const checkedIn = stay();
  return checkedIn?.place.id === placeId ? (
    <>
      <CheckedIn title="Checked in" until={checkedIn.until} />
      <Invitations waiting={waiting}>
        <Empty icon="inbox" title="Nothing to answer just now">
          <p>Keep this page open, and any new question appears here.</p>
        </Empty>
      </Invitations>
    </>
  ) : (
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
        This checks you in for {BRIEF_STAY_MINUTES} minutes. There is no account, nothing to install, and your location
        is not read.
      </small>
    </>
  );
}

function Asking({ place }: { place: Place }) {
  const [draft, setDraft] = useState<Draft>();
  const own = followed.value.filter(({ id, place: about }) => about?.id === place.id && askedIds.value.includes(id));
  return (
    <>
      {draft ? (
        <Composer
          draft={draft}
          target={{ place }}
          focused
          onChange={(change) => setDraft((old) => old && change(old))}
          onAsked={() => setDraft(undefined)}
        />
      ) : (
        <Button icon="chat" action={() => setDraft(BLANK)}>
          Ask about this place
        </Button>
      )}
      {newestFirst(own).map((question) => (
        <QuestionCard key={question.id} question={question} />
      ))}
    </>
  );
}
