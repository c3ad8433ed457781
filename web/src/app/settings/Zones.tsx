import { useState } from "preact/hooks";
import type { Point } from "../../api/types";
import { without } from "../../logic/preferences";
import { MapView } from "../../map/MapView";
import { position } from "../../state/location";
import { say } from "../../state/toast";
import { Button } from "../../ui/controls";
import { submit } from "../../ui/hooks";
import { changePreferences, preferences } from "../device";
import { Screen } from "../Screen";
import { Group, Removable } from "./parts";

export function Zones() {
  const zones = preferences.value?.private_zones ?? [];
  const [pinned, setPinned] = useState<Point>();
  const [name, setName] = useState("Home");
  const point = pinned ?? position.value;
  function add() {
    if (!point) return say("Drop a pin on the map first.");
    changePreferences((old) => ({ private_zones: [...old.private_zones, { ...point, name }] }));
    setPinned(undefined);
    setName("");
  }
  const pins = zones.map(({ lat, lon, name = "" }, index) => ({
    id: String(index),
    lat,
    lon,
    label: name,
    badge: String(index + 1),
  }));
  return (
    <Screen title="Private zones" back="/app/settings">
      <p class="muted">You are never asked in a private zone. Only the neighbourhood is stored, not the exact point.</p>
      {zones.length > 0 && (
        <Group title="Your zones">
          {zones.map((zone) => (
            <Removable
              key={JSON.stringify(zone)}
              name={zone.name}
              remove={() => changePreferences((old) => ({ private_zones: without(old.private_zones, zone) }))}
            />
          ))}
        </Group>
      )}
      <div class="card where-card">
        <MapView
          label="Map of private zones"
          me={position.value}
          pins={pinned ? [...pins, { ...pinned, id: "new", label: "New zone", badge: "+", picked: true }] : pins}
          onPoint={setPinned}
          onPlace={({ lat, lon }) => setPinned({ lat, lon })}
        />
        <form class="stack tight inset" onSubmit={submit(add)}>
          <input
            class="field"
            aria-label="Name of the zone"
            placeholder="Name of the zone"
            required
            maxLength={60}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <Button type="submit" look="primary">
            {!pinned && point ? "Add where I am now" : "Add at the pin"}
          </Button>
        </form>
      </div>
    </Screen>
  );
}
