import type { Question } from "../api/types";
import { isPaused } from "../logic/preferences";
import { clockTime } from "../logic/words";
import { Invitations, useWaiting } from "../questions/Invitations";

import { checkOut, stay } from "../state/check-in";
import { now } from "../state/clock";
import { locationFault, reported, sharing, startSharing } from "../state/location";
import { needsHomeScreen } from "../state/platform";
import { pushOn, turnOnPush } from "../state/push";
import { dropInvitation } from "../state/questions";
import { stored } from "../state/stored";
import { say } from "../state/toast";
import { Button, Caption, IconButton, Link } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Empty } from "../ui/notices";
import { changePreferences, hasTracker, preferences } from "./device";
import { openGuide } from "./installing";
import { Screen } from "./Screen";

const pushDeclined = stored("push-declined", false);

export function Inbox() {
  const muted = new Set(preferences.value?.muted_places.map(({ id }) => id));
  // An offer that was fetched before its place was muted would otherwise stay until the next is fetched.
  const waiting = useWaiting(stay()?.place.id ?? reported.value).filter(
    ({ question: { place } }) => !(place && muted.has(place.id)),
  );
  const checkIn = (
    <Link class="button" to="/app/check-in">
      <Icon name="pin" />
      Check in
    </Link>
  );
  return (
    <Screen title="Inbox" action={checkIn}>
      <Presence />
      <div class="stack" aria-live="polite" aria-relevant="additions">
        <Invitations waiting={waiting} more={(question) => <Mute question={question} />}>
          <Empty icon="inbox" title="Nothing to answer">
            <p>When someone asks about where you are, the question appears here.</p>
            <Link class="button quiet" to="/app/map">
              Browse the map
            </Link>
          </Empty>
        </Invitations>
      </div>
      <Link class="card row" to="/app/note">
        <Icon name="pencil" />
        <Caption title="Post a note" hint="Tell people what they would want to know." />
        <Icon name="next" />
      </Link>
      {!pushOn.value && !pushDeclined.value && <PushOffer />}
    </Screen>
  );
}

/** Whether this person can be asked just now, and the one thing that would change that. */
function Presence() {
  const checkedIn = stay();
  if (isPaused(preferences.value, now())) {
    return (
      <div class="presence row">
        <Caption title="Paused" hint="You are not being asked." />
        <Button action={() => changePreferences(() => ({ paused_until: null }))}>Resume</Button>
      </div>
    );
  }
  if (checkedIn) {
    return (
      <div class="presence row on">
        <Caption title={`At ${checkedIn.place.name}`} hint={`Until ${clockTime(checkedIn.until)}`} />
        <Button action={checkOut}>Leave</Button>
      </div>
    );
  }
  return sharing.value ? (
    <div class={`presence row ${reported.value ? "on" : ""}`} role="status">
      <Caption
        title={reported.value ? "Sharing your location" : "Finding your position"}
        hint={locationFault.value ?? "Only while this is on screen."}
      />
    </div>
  ) : (
    <div class="presence row">
      <Caption
        title={hasTracker.value ? "Location is off here" : "Location is off"}
        hint={
          locationFault.value ?? (hasTracker.value ? "Your tracker app still reports." : "Turn it on, or check in.")
        }
      />
      <Button action={startSharing}>Turn on</Button>
    </div>
  );
}

function Mute({ question: { id, place } }: { question: Question }) {
  if (!place) return null;
  const mute = async () => {
    await changePreferences((old) => ({
      muted_places: [...old.muted_places.filter(({ id }) => id !== place.id), place],
    }));
    if (!preferences.value?.muted_places.some(({ id }) => id === place.id)) return;
    dropInvitation(id);
    say(`You will not be asked about ${place.name}. Settings can undo this.`);
  };
  return <IconButton icon="mute" label="Mute this place" action={mute} />;
}

function PushOffer() {
  const decline = () => {
    pushDeclined.value = true;
  };
  return (
    <div class="card stack tight">
      <Caption
        title="Be asked with the app closed"
        hint={
          needsHomeScreen
            ? "An iPhone notifies only apps on its Home Screen."
            : "Questions can come as notifications, within your limits."
        }
      />
      <div class="actions">
        {needsHomeScreen ? (
          <Button icon="phone" action={openGuide}>
            Show me how
          </Button>
        ) : (
          <Button icon="bell" action={turnOnPush}>
            Notify me
          </Button>
        )}
        <Button look="quiet" action={decline}>
          Not now
        </Button>
      </div>
    </div>
  );
}
