import type { Question } from "../api/types";
import { Invitations, useWaiting } from "../questions/Invitations";
import { stay } from "../state/check-in";
import { reported } from "../state/location";
import { needsHomeScreen } from "../state/platform";
import { pushOn, turnOnPush } from "../state/push";
import { dropInvitation } from "../state/questions";
import { stored } from "../state/stored";
import { say } from "../state/toast";
import { Button, Caption, IconButton, Link, Onward } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Empty } from "../ui/notices";
import { changePreferences, preferences } from "./device";
import { openGuide } from "./installing";
import { Presence } from "./Presence";
import { Screen } from "./Screen";

const pushDeclined = stored("push-declined", false);

export function Inbox() {
  const waiting = useWaiting(stay()?.place.id ?? reported.value);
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
      <Onward to="/app/note" icon="pencil" title="Post a note" hint="Tell people what they would want to know." />
      {!pushOn.value && !pushDeclined.value && <PushOffer />}
    </Screen>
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
