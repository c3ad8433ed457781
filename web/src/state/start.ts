import { sendWhenConnected } from "./answering";
import { shareWhenAllowed } from "./location";
import { renewPush } from "./push";
import { keepConnected } from "./questions";
import { loadStatus } from "./status";

/** Everything that runs behind the search page and the phone app, which share one identity. */
export function startDevice(): void {
  loadStatus().then(renewPush);
  keepConnected();
  shareWhenAllowed();
  sendWhenConnected();
}
