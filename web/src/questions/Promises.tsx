import { Caption } from "../ui/controls";
import { Icon } from "../ui/Icon";

/** What is shared and why. Always shown before the browser is asked for a position. */
export const Promises = () => (
  <ul class="promises">
    <li>
      <Icon name="locate" />
      <Caption
        title="Your position, while this is open"
        hint="So that you are asked only about where you are. The server holds it in memory, never on disk, and soon forgets it."
      />
    </li>
    <li>
      <Icon name="shield" />
      <Caption
        title="Your answers, without a name"
        hint="There is no account. Nobody is shown who you are or where you have been."
      />
    </li>
    <li>
      <Icon name="moon" />
      <Caption
        title="Few questions, on your terms"
        hint="Three an hour at most, unless you choose otherwise. Pause or erase everything at any time."
      />
    </li>
  </ul>
);
