import { api } from "../api/routes";
import { webAddress, webSearchUrl } from "../logic/links";
import { status } from "../state/status";
import { useLoad } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Loading } from "../ui/notices";

/** Loaded apart from the live results, so that a slow provider delays nothing. */
export function WebResults({ query }: { query: string }) {
  const provided = status.value?.web_search;
  const { value, error, loading } = useLoad(() => (provided ? api.web(query) : null), [provided]);
  const results = (value?.results ?? []).flatMap((result) => {
    const url = webAddress(result.url);
    return url ? [{ ...result, url }] : [];
  });
  return (
    <section class="stack" aria-label="From the web">
      {provided && <h2 class="eyebrow">From the web</h2>}
      {provided && loading && <Loading />}
      {provided && !loading && !results.length && (
        <p class="muted">{error ? "Web results did not come." : "The web search found nothing."}</p>
      )}
      {results.length > 0 ? (
        <ol class="web-results">
          {results.map(({ url, title, snippet }) => (
            <li key={url.href} dir="auto">
              <small>{url.hostname}</small>
              <h3>
                <a href={url.href} rel="noreferrer">
                  {title || url.href}
                </a>
              </h3>
              <p>{snippet}</p>
            </li>
          ))}
        </ol>
      ) : (
        <a class="card row web-link" href={webSearchUrl(query)} rel="noreferrer">
          <Icon name="globe" />
          <span class="caption">Search the web for “{query}”</span>
          <Icon name="next" />
        </a>
      )}
    </section>
  );
}
