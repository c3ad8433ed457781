import { useState } from "preact/hooks";
import { serverTime } from "../../api/http";
import { api } from "../../api/routes";
import type { Preferences } from "../../api/types";
import { isPaused, without } from "../../logic/preferences";
import { count, MINUTE_MS } from "../../logic/words";
import { now } from "../../state/clock";
import { locationFault, sharing, startSharing, stopSharing } from "../../state/location";
import { needsHomeScreen } from "../../state/platform";
import { pushOn, turnOffPush, turnOnPush } from "../../state/push";
import { say } from "../../state/toast";
import { Button, Caption, Onward, Select, Switch } from "../../ui/controls";
import { Confirm } from "../../ui/Dialog";
import { download } from "../../ui/giving";
import { useLoad } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { Fault, Loading } from "../../ui/notices";
import { changePreferences, erase, hasTracker, loadPreferences, preferences } from "../device";
import { installOffer, openGuide } from "../installing";
import { Screen } from "../Screen";
import { Group, HoursFields, Removable } from "./parts";

const NIGHT = { start: "22:00", end: "07:00" };
const PAUSES_MINUTES = { "1 hour": 60, "1 day": 24 * 60, "1 week": 7 * 24 * 60, "Until I resume": 10 * 365 * 24 * 60 };

export function Settings() {
  const { error } = useLoad(loadPreferences, []);
  const saved = preferences.value;
  return (
    <Screen title="Settings">
      <Group title="Being reached">
        <Switch
          label="Share my location"
          hint={
            locationFault.value ??
            (hasTracker.value
              ? "From this browser. Your tracker app reports either way."
              : "Only while CloseUp is on screen.")
          }
          on={sharing.value}
          onChange={(on) => (on ? startSharing() : stopSharing())}
        />
        {needsHomeScreen ? (
          <Button class="row" action={openGuide}>
            <Caption title="Notifications" hint="Add CloseUp to your Home Screen first." />
            <Icon name="next" />
          </Button>
        ) : (
          <Switch
            label="Notifications"
            hint="Through your browser maker's push service."
            on={pushOn.value}
            onChange={(on) => (on ? turnOnPush() : turnOffPush())}
          />
        )}
        <Onward
          to="/app/settings/usual"
          title="Usual places"
          hint={
            saved?.usual_places.length ? count(saved.usual_places.length, "place") : "Be asked where you often are."
          }
        />
        <Onward
          to="/app/settings/tracker"
          title="Tracker app"
          hint={hasTracker.value ? "Set up." : "Be asked with the phone in your pocket."}
        />
        {installOffer.value && (
          <Button class="row" action={() => installOffer.value?.prompt()}>
            <Caption title="Install CloseUp" />
            <Icon name="download" />
          </Button>
        )}
      </Group>
      <Fault error={error} />
      {saved ? <Limits saved={saved} /> : !error && <Loading />}
      <YourData />
    </Screen>
  );
}

function Limits({ saved }: { saved: Preferences }) {
  const set = (change: Partial<Preferences>) => changePreferences(() => change);
  const { quiet_hours, muted_places, private_zones } = saved;
  return (
    <>
      <Group title="Your limits">
        <div class="row">
          <Select
            label="Questions an hour"
            value={saved.per_hour}
            options={[1, 2, 3, 5, 10]}
            name={String}
            onChange={(per_hour) => set({ per_hour })}
          />
        </div>
        <div class="row">
          <Select
            label="Questions a day"
            value={saved.per_day}
            options={[1, 3, 5, 10, 20, 50]}
            name={String}
            onChange={(per_day) => set({ per_day })}
          />
        </div>
        <div>
          <Switch
            label="Quiet hours"
            on={quiet_hours !== null}
            onChange={(on) => set({ quiet_hours: on ? NIGHT : null })}
          />
          {quiet_hours && (
            <HoursFields
              hours={quiet_hours}
              onChange={(change) => set({ quiet_hours: { ...quiet_hours, ...change } })}
            />
          )}
        </div>
        <Onward
          to="/app/settings/zones"
          title="Private zones"
          hint={private_zones.length ? count(private_zones.length, "zone") : "Never be asked at home."}
        />
        <Button class="row" action={() => api.unblockAll().then(() => say("Nobody is blocked now."))}>
          <Caption title="Unblock everyone" hint="There is no list, so that authors stay unknown." />
        </Button>
        {isPaused(saved, now()) ? (
          <div class="row">
            <Caption
              title="Paused"
              hint={`Until ${new Date(saved.paused_until ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`}
            />
            <Button action={() => set({ paused_until: null })}>Resume</Button>
          </div>
        ) : (
          <fieldset class="inset actions" aria-label="Pause">
            <Caption title="Pause" />
            {Object.entries(PAUSES_MINUTES).map(([name, minutes]) => (
              <Button
                key={name}
                look="chip"
                action={() => set({ paused_until: new Date(serverTime() + minutes * MINUTE_MS).toISOString() })}
              >
                {name}
              </Button>
            ))}
          </fieldset>
        )}
      </Group>
      {muted_places.length > 0 && (
        <Group title="Muted places">
          {muted_places.map((place) => (
            <Removable
              key={place.id}
              name={place.name}
              remove={() => changePreferences((old) => ({ muted_places: without(old.muted_places, place) }))}
            />
          ))}
        </Group>
      )}
    </>
  );
}

function YourData() {
  const [erasing, setErasing] = useState(false);
  const save = async () => download("closeup.json", "application/json", JSON.stringify(await api.export(), null, 2));
  return (
    <>
      <Group title="Your data">
        <Button class="row" action={save}>
          <Caption title="Export" hint="Everything that the server has about you." />
          <Icon name="download" />
        </Button>
        <Button class="row grave" action={() => setErasing(true)}>
          <Caption title="Erase everything" />
          <Icon name="trash" />
        </Button>
      </Group>
      {erasing && (
        <Confirm title="Erase everything?" verb="Erase" action={erase} onClose={() => setErasing(false)}>
          Your settings, your answers and the questions that only you asked are removed from the server and from this
          browser. This cannot be undone.
        </Confirm>
      )}
    </>
  );
}
