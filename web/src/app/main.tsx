import "../styles/index.css";
import "./app.css";
import { render } from "preact";
import { startWorker } from "../state/push";
import { startDevice } from "../state/start";
import { App } from "./App";
import { loadWhenConnected } from "./device";
import { prepareInstalling } from "./installing";
import { takeJoinLink } from "./joining";

await prepareInstalling();
await takeJoinLink();
startDevice();
loadWhenConnected();
render(<App />, document.body);
// Without HTTPS there is no service worker, and the app works only while online.
startWorker().catch(() => {});
