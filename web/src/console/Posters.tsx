import { useEffect, useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Place } from "../api/types";
import { isLoopback, posterPath } from "../logic/links";
import { count, joined } from "../logic/words";
import { address } from "../state/router";
import { publicUrl } from "../state/status";
import { sayError } from "../state/toast";
import { Button, IconButton } from "../ui/controls";
import { Brand, Empty, Note } from "../ui/notices";
import { PlaceFinder } from "../ui/places";
import { QrCode } from "../ui/QrCode";

export function Posters() {
  const [places, setPlaces] = useState<Place[]>([]);
  const add = (place: Place) => setPlaces((all) => [place, ...all.filter(({ id }) => id !== place.id)]);
  const linkedId = address.value.searchParams.get("place");
  useEffect(() => void (linkedId && api.place(linkedId).then(add, sayError)), [linkedId]);
  return (
    <>
      <div class="stack unprinted">
        <div class="spread">
          <h1>Posters</h1>
          {places.length > 0 && (
            <Button look="primary" icon="print" action={() => print()}>
              Print {count(places.length, "poster")}
            </Button>
          )}
        </div>
        {isLoopback(publicUrl("/")) && (
          <Note>
            These codes lead to {publicUrl("")}, which no phone can reach. Set <code>CLOSEUP_PUBLIC_URL</code> before
            you print.
          </Note>
        )}
        <PlaceFinder label="Find a place for a poster" onPick={add} />
        {!places.length && (
          <Empty icon="print" title="One page for each place">
            <p>A passer-by scans its code and answers in two taps, with nothing to install.</p>
          </Empty>
        )}
      </div>
      <div class="posters">
        {places.map((place) => (
          <div key={place.id}>
            <Poster place={place} />
            <span class="unprinted">
              <IconButton
                icon="close"
                label={`Remove the poster for ${place.name}`}
                action={() => setPlaces(places.filter((other) => other !== place))}
              />
            </span>
          </div>
        ))}
      </div>
    </>
  );
}

function Poster({ place }: { place: Place }) {
  const url = publicUrl(posterPath(place.id));
  return (
    <article class="poster" aria-label={`Poster for ${place.name}`}>
      <Brand />
      <h2>
        How is it here, <em>right now?</em>
      </h2>
      <p>Someone on their way wants to know. Scan, and tell them in two taps.</p>
      <QrCode text={url} label={`QR code for ${url}`} />
      <h3 dir="auto">{joined(place.name, place.floor && `Floor ${place.floor}`)}</h3>
      <small>
        No app, no account, no location permission.
        <br />
        {url}
      </small>
    </article>
  );
}
