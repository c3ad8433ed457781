import type { ComponentType } from "preact";
import { idAfter } from "../logic/links";
import { unanswered } from "../questions/Invitations";
import { Reporting } from "../questions/Reporting";
import { isInstalled } from "../state/platform";
import { connection, invitations } from "../state/questions";
import { address } from "../state/router";
import { Link } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { DemoBanner, Toast } from "../ui/notices";
import { Ask } from "./Ask";
import { Browse } from "./Browse";
import { CheckIn } from "./CheckIn";
import { welcomed } from "./device";
import { HomeScreenGuide } from "./HomeScreenGuide";
import { Inbox } from "./Inbox";
import { Mine } from "./Mine";
import { OneQuestion } from "./OneQuestion";
import { PosterPage } from "./PosterPage";
import { PostNote } from "./PostNote";
import { Standing } from "./Standing";
import { Settings } from "./settings/Settings";
import { Tracker } from "./settings/Tracker";
import { UsualPlaces } from "./settings/UsualPlaces";
import { Zones } from "./settings/Zones";
import { Welcome } from "./Welcome";

const SCREENS: Record<string, ComponentType> = {
  "/app/map": Browse,
  "/app/ask": Ask,
  "/app/mine": Mine,
  "/app/mine/standing": Standing,
  "/app/note": PostNote,
  "/app/check-in": CheckIn,
  "/app/settings": Settings,
  "/app/settings/tracker": Tracker,
  "/app/settings/usual": UsualPlaces,
  "/app/settings/zones": Zones,
  // The Home Screen app starts at the guide's address every time.
  "/app/install": isInstalled ? Inbox : HomeScreenGuide,
};

const TABS = [
  { to: "/app", icon: "inbox", name: "Inbox" },
  { to: "/app/map", icon: "map", name: "Map" },
  { to: "/app/ask", icon: "plus", name: "Ask" },
  { to: "/app/mine", icon: "chat", name: "Mine" },
  { to: "/app/settings", icon: "sliders", name: "Settings" },
] as const;

export const App = () => (
  <div class="app">
    <DemoBanner />
    {connection.value === "lost" && (
      <aside class="banner offline" aria-label="Connection">
        No connection. You can still answer.
      </aside>
    )}
    <Route path={address.value.pathname} />
    <Reporting />
    <Toast />
  </div>
);

function Route({ path }: { path: string }) {
  const placeId = idAfter("/at/", path);
  const questionId = idAfter("/app/q/", path);
  // A poster or a question's link needs no permission, so it goes straight to the point.
  if (placeId) return <PosterPage placeId={placeId} />;
  if (!welcomed.value && !questionId) return <Welcome />;
  const Screen = SCREENS[path] ?? Inbox;
  return (
    <>
      {questionId ? <OneQuestion key={questionId} id={questionId} /> : <Screen />}
      <Tabs path={path} />
    </>
  );
}

function Tabs({ path }: { path: string }) {
  const current = TABS.filter(({ to }) => path.startsWith(to)).at(-1);
  const waiting = unanswered(invitations.value).length;
  return (
    <nav class="tabs" aria-label="Screens">
      {TABS.map((tab) => (
        <Link key={tab.to} to={tab.to} aria-current={tab === current ? "page" : undefined}>
          <span class="pill">
            <Icon name={tab.icon} />
          </span>
          {tab.name}
          {tab.to === "/app" && waiting > 0 && (
            <b>
              {waiting}
              <span class="unseen"> waiting</span>
            </b>
          )}
        </Link>
      ))}
    </nav>
  );
}
