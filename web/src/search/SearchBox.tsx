import { useEffect, useRef, useState } from "preact/hooks";
import { LONGEST_QUERY } from "../api/routes";
import { searchPath } from "../logic/links";
import { Promises } from "../questions/Promises";
import { locationFault, sharing, startSharing, stopSharing } from "../state/location";
import { go } from "../state/router";
import { say } from "../state/toast";
import { Button, IconButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { submit } from "../ui/hooks";
import { Icon } from "../ui/Icon";

export function SearchBox({ query }: { query: string }) {
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(query);
  useEffect(() => setText(query), [query]);
  useEffect(() => {
    // On a phone the keyboard would cover the page.
    if (!query && matchMedia("(pointer: fine)").matches) box.current?.focus();
  }, []);
  function search() {
    if (!text.trim()) return;
    box.current?.blur();
    go(searchPath(text.trim()));
  }
  return (
    <search class="search-box">
      <form onSubmit={submit(search)}>
        <Icon name="search" />
        <input
          ref={box}
          type="search"
          dir="auto"
          aria-label="Search"
          placeholder="Ask about a place"
          autocomplete="off"
          maxLength={LONGEST_QUERY}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </form>
      <LocationButton />
    </search>
  );
}

function LocationButton() {
  const [explaining, setExplaining] = useState(false);
  const fault = locationFault.value;
  useEffect(() => void (fault && say(fault)), [fault]);
  const agree = () => startSharing().finally(() => setExplaining(false));
  return (
    <>
      <IconButton
        icon="locate"
        label="Use my location"
        aria-pressed={sharing.value}
        action={() => (sharing.value ? stopSharing() : setExplaining(true))}
      />
      {explaining && (
        <Dialog title="Use your location?" onClose={() => setExplaining(false)}>
          <p>
            Nearby places will come first, and you may be offered a question about where you stand. This is all that is
            shared:
          </p>
          <Promises />
          <div class="actions end">
            <Button action={() => setExplaining(false)}>Not now</Button>
            <Button look="primary" action={agree}>
              Share my location
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
