import "../styles/index.css";
import "./search.css";
import { render } from "preact";
import { startDevice } from "../state/start";
import { SearchPage } from "./SearchPage";

startDevice();
render(<SearchPage />, document.body);
