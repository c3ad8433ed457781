import "../styles/index.css";
import "./console.css";
import "./moderation.css";
import { render } from "preact";
import { loadStatus } from "../state/status";
import { Console } from "./Console";

loadStatus();
render(<Console />, document.body);
