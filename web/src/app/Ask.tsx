import { useState } from "preact/hooks";
import { BLANK, type Target } from "../logic/draft";
import { Composer } from "../questions/Composer";
import { Where } from "../questions/Where";
import { go } from "../state/router";
import { Icon } from "../ui/Icon";
import { Screen } from "./Screen";

export function Ask() {
  const [draft, setDraft] = useState(BLANK);
  const [target, setTarget] = useState<Target | null>(null);
  return (
    <Screen
      title="Ask"
      action={
        <a class="button" href="/">
          <Icon name="search" />
          Search
        </a>
      }
    >
      <Where matches={[]} target={target} onPick={setTarget} />
      <Composer draft={draft} target={target} onChange={setDraft} onAsked={() => go("/app/mine")} />
    </Screen>
  );
}
