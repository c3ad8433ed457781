/** What someone sees at an installation that takes a join link, before they have one. */
import { storedJoinCode, storedToken } from "../api/identity";
import { api } from "../api/routes";
import { useLoad } from "./hooks";
import { Note } from "./notices";

const isOutside = async () => !(await storedToken()) && !(await storedJoinCode()) && api.needsLink();

export const useOutside = (key?: unknown) => useLoad(isOutside, [key]).value;

export const MembersOnly = () => (
  <Note icon="shield">This CloseUp is for members. Open the join link from whoever runs it.</Note>
);
