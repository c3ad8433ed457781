import { useState } from "preact/hooks";
import { duration } from "../logic/words";
import { checkIn } from "../state/check-in";
import { position } from "../state/location";
import { go } from "../state/router";
import { Select } from "../ui/controls";
import { useAction } from "../ui/hooks";
import { PlaceFinder } from "../ui/places";
import { Screen } from "./Screen";

const STAYS_MINUTES = [15, 30, 60, 120, 240, 480];

export function CheckIn() {
  const [minutes, setMinutes] = useState(60);
  const [run] = useAction();
  return (
    <Screen title="Check in" back="/app">
      <p class="muted">
        Say where you are, and you can be asked about it for a while. It needs no location permission.
      </p>
      <Select label="I am staying for" value={minutes} options={STAYS_MINUTES} name={duration} onChange={setMinutes} />
      <PlaceFinder
        label="Where are you?"
        near={position.value}
        suggest
        onPick={({ id }) => run(() => checkIn(id, minutes).then(() => go("/app")))}
      />
    </Screen>
  );
}
