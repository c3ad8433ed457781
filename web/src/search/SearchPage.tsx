import { idAfter } from "../logic/links";
import { Reporting } from "../questions/Reporting";
import { address } from "../state/router";
import { Link } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Brand, DemoBanner, Toast } from "../ui/notices";
import { Home } from "./Home";
import { Results } from "./Results";
import { SearchBox } from "./SearchBox";
import { Shared } from "./Shared";

export function SearchPage() {
  const query = address.value.searchParams.get("q")?.trim() ?? "";
  const sharedId = idAfter("/q/", address.value.pathname);
  const atHome = !query && !sharedId;
  return (
    <>
      <DemoBanner />
      <header class={`top ${atHome ? "bare" : ""}`}>
        <Link to="/">
          <Brand />
        </Link>
        {!atHome && <SearchBox query={query} />}
        <a class="button quiet" href="/app">
          <Icon name="inbox" />
          Answer questions
        </a>
      </header>
      {sharedId ? <Shared key={sharedId} id={sharedId} /> : query ? <Results key={query} query={query} /> : <Home />}
      <Reporting />
      <Toast />
    </>
  );
}
