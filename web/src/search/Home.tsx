import { searchPath } from "../logic/links";
import { count } from "../logic/words";
import { status } from "../state/status";
import { Caption, Link } from "../ui/controls";
import { useTitle } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { MembersOnly, useOutside } from "../ui/members";
import { Note } from "../ui/notices";
import { Offer, YourQuestions } from "./asides";
import { SearchBox } from "./SearchBox";

export function Home() {
  useTitle("");
  const outside = useOutside();
  const { examples = [], places } = status.value ?? {};
  return (
    <main class="home">
      <div class="hero">
        <span class="radar" aria-hidden="true" />
        <h1>
          What is it like there, <em>right now?</em>
        </h1>
        <p>Search as you always do. CloseUp asks the people who are there.</p>
        <SearchBox query="" />
        <ul class="examples" aria-label="Examples">
          {examples.map((example) => (
            <li key={example}>
              <Link class="button chip" to={searchPath(example)}>
                <bdi>{example}</bdi>
              </Link>
            </li>
          ))}
        </ul>
        {outside && <MembersOnly />}
        {places === 0 && (
          <Note>
            No places are listed yet, but you can ask at any pin. Whoever runs this adds places in the{" "}
            <a href="/console">console</a>.
          </Note>
        )}
      </div>
      <div class="stack column">
        <Offer />
        <YourQuestions />
      </div>
      <ol class="steps" aria-label="How it works">
        <li>
          <Icon name="search" />
          <Caption
            title="You search"
            hint={`A queue, a lift, a free court${places ? `, at any of ${count(places, "place")}` : ""}.`}
          />
        </li>
        <li>
          <Icon name="pin" />
          <Caption title="A few people are asked" hint="Only those who are there, and nobody learns who they are." />
        </li>
        <li>
          <Icon name="chat" />
          <Caption title="Answers arrive live" hint="With their age, and how sure they are." />
        </li>
      </ol>
    </main>
  );
}
