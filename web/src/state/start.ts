import { membership } from "../api/http";
import { storedToken } from "../api/identity";
import { sendWhenConnected } from "./answering";
import { shareWhenAllowed } from "./location";
import { renewPush } from "./push";
import { keepConnected } from "./questions";
import { loadStatus } from "./status";

/** Everything that runs behind the search page and the phone app, which share one identity. */
export async function startDevice(): Promise<void> {
  membership.token = storedToken;
  const described = loadStatus();
  // First, as it finds out whether there is an identity for the rest to act as.
  await keepConnected();
  shareWhenAllowed();
  sendWhenConnected();
  await described.then(renewPush);
}
