/** Whether this person can be asked just now, and the one thing that would change that. */
import { isDuring, isPaused } from "../logic/preferences";
import { clockTime } from "../logic/words";
import { checkOut, stay } from "../state/check-in";
import { now } from "../state/clock";
import { locationFault, reported, sharing, startSharing } from "../state/location";
import { Button, Caption } from "../ui/controls";
import { Note } from "../ui/notices";
import { changePreferences, hasTracker, preferences } from "./device";

export function Presence() {
  if (isPaused(preferences.value, now())) {
    return (
      <div class="presence row">
        <Caption title="Paused" hint="You are not being asked." />
        <Button action={() => changePreferences(() => ({ paused_until: null }))}>Resume</Button>
      </div>
    );
  }
  const checkedIn = stay();
  const quiet = preferences.value?.quiet_hours;
  return (
    <>
      {checkedIn ? <CheckedIn title={`At ${checkedIn.place.name}`} until={checkedIn.until} /> : <Location />}
      {quiet && isDuring(quiet, now()) && (
        <Note icon="moon">These are your quiet hours, so nothing will disturb you.</Note>
      )}
    </>
  );
}

export const CheckedIn = ({ title, until }: { title: string; until: string }) => (
  <div class="presence row on">
    <Caption title={title} hint={`Until ${clockTime(until)}`} />
    <Button action={checkOut}>Leave</Button>
  </div>
);

const Location = () =>
  sharing.value ? (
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
