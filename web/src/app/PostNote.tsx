import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { PlaceNotes } from "../questions/Notes";
import { stay } from "../state/check-in";
import { position } from "../state/location";
import { Button, Caption } from "../ui/controls";
import { PlaceFinder } from "../ui/places";
import { Screen } from "./Screen";

export function PostNote() {
  const [place, setPlace] = useState<Schemas["PlaceName"] | undefined>(stay()?.place);
  return (
    <Screen title="Post a note" back="/app">
      <p class="muted">
        Say what you can see where you are. People who search for the place read it for as long as it stays fresh.
      </p>
      {place ? (
        <>
          <div class="presence row on">
            <Caption title={place.name} />
            <Button action={() => setPlace(undefined)}>Change</Button>
          </div>
          <PlaceNotes key={place.id} placeId={place.id} posting />
        </>
      ) : (
        <PlaceFinder label="Where are you?" near={position.value} suggest onPick={setPlace} />
      )}
    </Screen>
  );
}
