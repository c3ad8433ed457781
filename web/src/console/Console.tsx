import { useState } from "preact/hooks";
import { LabelGame } from "../labelling/LabelGame";
import { address } from "../state/router";
import { Button, Link } from "../ui/controls";
import { submit, useLoad, useTitle } from "../ui/hooks";
import { Brand, DemoBanner, Fault, Loading, Toast } from "../ui/notices";
import { Access } from "./Access";
import { admin, adminToken, refused } from "./admin";
import { Moderation } from "./Moderation";
import { Overview } from "./Overview";
import { Places } from "./Places";
import { Posters } from "./Posters";
import { TestQuestions } from "./TestQuestions";

const OVERVIEW = { id: "overview", name: "Overview", View: Overview };
const SECTIONS = [
  OVERVIEW,
  { id: "places", name: "Places", View: Places },
  { id: "posters", name: "Posters", View: Posters },
  { id: "moderation", name: "Moderation", View: Moderation },
  { id: "tests", name: "Test questions", View: TestQuestions },
  { id: "access", name: "Access", View: Access },
  { id: "labels", name: "Label game", View: LabelGame },
];

export const Console = () => (
  <>
    <DemoBanner />
    {adminToken.value ? <SignedIn key={adminToken.value} /> : <SignIn />}
    <Toast />
  </>
);

function SignedIn() {
  const section = SECTIONS.find(({ id }) => id === address.value.searchParams.get("view")) ?? OVERVIEW;
  useTitle(section.name);
  // Not every section starts with a request that would show a wrong token up.
  const { value: accepted, error } = useLoad(() => admin.stats(1), []);
  const signOut = () => {
    refused.value = false;
    adminToken.value = "";
  };
  return (
    <>
      <header class="bar">
        <a href="/">
          <Brand />
        </a>
        <nav class="actions" aria-label="Sections">
          {SECTIONS.map(({ id, name }) => (
            <Link
              key={id}
              class="button quiet"
              to={`/console?view=${id}`}
              aria-current={id === section.id ? "page" : undefined}
            >
              {name}
            </Link>
          ))}
        </nav>
        <Button look="quiet" action={signOut}>
          Sign out
        </Button>
      </header>
      <main class="console stack">{accepted ? <section.View /> : error ? <Fault error={error} /> : <Loading />}</main>
    </>
  );
}

function SignIn() {
  useTitle("Console");
  const [text, setText] = useState("");
  const signIn = () => {
    adminToken.value = text.trim().replace(/^.*#token=/, "");
  };
  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit(signIn)}>
        <Brand />
        <h1>Operator's console</h1>
        <p class="muted">
          The admin token is in the file <code>admin-token</code> in the server's data folder, unless{" "}
          <code>CLOSEUP_ADMIN_TOKEN</code> is set.
        </p>
        <label class="labelled">
          <span>Admin token</span>
          <input
            class="field"
            type="password"
            required
            autocomplete="current-password"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <Fault error={refused.value && "That is not this server's admin token."} />
        <Button type="submit" look="primary">
          Sign in
        </Button>
      </form>
    </main>
  );
}
