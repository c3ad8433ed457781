import { Button, Caption } from "../ui/controls";
import { copy } from "../ui/giving";
import { Icon } from "../ui/Icon";
import { Screen } from "./Screen";

export function HomeScreenGuide() {
  const code = new URLSearchParams(location.hash.slice(1)).get("handover");
  return (
    <Screen title="Add to Home Screen" back="/app">
      <p class="muted">
        An iPhone notifies only apps on its Home Screen. Add CloseUp from this very page, and your questions and
        settings come along.
      </p>
      <ol class="card promises">
        <li>
          <Icon name="share" />
          <Caption title="1. Tap Share" hint="In Safari's toolbar, or under its ••• menu." />
        </li>
        <li>
          <Icon name="plus" />
          <Caption title="2. Tap Add to Home Screen" hint="You may have to scroll down for it." />
        </li>
        <li>
          <Icon name="bell" />
          <Caption title="3. Open CloseUp from there" hint="Do so within the hour, then tap Notify me." />
        </li>
      </ol>
      {code && (
        <div class="card stack tight">
          <Caption
            title="If the app asks for a code"
            hint="It works once. Keep it and this page's address to yourself: whoever has them can act as you."
          />
          <Button icon="copy" action={() => copy(code, "Code")}>
            Copy the code
          </Button>
        </div>
      )}
    </Screen>
  );
}
