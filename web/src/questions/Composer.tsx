import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/routes";
import type { NewQuestion, Question } from "../api/types";
import {
  type Draft,
  edited,
  faultOf,
  LIVES_MINUTES,
  MAX_CHOICES,
  requestFor,
  type Target,
  withForm,
} from "../logic/draft";
import { duration } from "../logic/words";
import { ask } from "../state/questions";
import { Button, IconButton, Select } from "../ui/controls";
import { submit, TYPING, useAction, useLoad } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Fault } from "../ui/notices";

const LONGEST_QUESTION = 500;
const LONGEST_CHOICE = 60;

interface Props {
  draft: Draft;
  target: Target | null;
  onChange(change: (draft: Draft) => Draft): void;
  onAsked(question: Question): void;
  /** Puts the question, where that is not done as this device. */
  put?(request: NewQuestion): Promise<Question>;
  /** For when it takes the place of the button that asked for it. */
  focused?: boolean;
  /** Shown under the question, such as other ways to put it. */
  children?: ComponentChildren;
}

export const targetName = ({ place, point }: Target) =>
  place ? (point ? `The pinned part of ${place.name}` : place.name) : "The pinned spot";

/** The question to be asked, with its choices and its time to live. */
export function Composer({ draft, target, onChange, onAsked, put = ask, focused, children }: Props) {
  const [error, setError] = useState<unknown>();
  const [run, busy] = useAction(setError);
  const wording = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void (focused && wording.current?.focus()), []);
  const ownText = draft.own.text ? draft.text.trim() : "";
  const form = useLoad(() => (ownText ? api.form(ownText, target?.place?.id) : null), [ownText], TYPING);
  useEffect(() => {
    const { value } = form;
    if (value) onChange((old) => withForm(old, value));
  }, [form.value]);
  // Only the person's own change clears a refusal: suggested choices may arrive just after it.
  useEffect(() => setError(undefined), [draft.text, draft.own.choices && draft.choices.join(), JSON.stringify(target)]);

  async function send() {
    const fault = faultOf(draft, target);
    if (fault || !target) return setError(fault);
    onAsked(await put(requestFor(draft, target, !ownText || !(form.loading || form.error))));
  }
  const change = (part: Partial<Draft>) => onChange((old) => edited(old, part));

  return (
    <form class="card composer" aria-label="Ask people there" onSubmit={submit(() => run(send))}>
      <p class="eyebrow">Ask people who are there</p>
      <label class="wording" data-text={draft.text}>
        <textarea
          ref={wording}
          aria-label="Your question"
          placeholder="What do you want to know?"
          dir="auto"
          rows={1}
          maxLength={LONGEST_QUESTION}
          value={draft.text}
          onInput={(event) => change({ text: event.currentTarget.value })}
          onKeyDown={(event) => event.key === "Enter" && !event.isComposing && submit(() => run(send))(event)}
        />
        <Icon name="pencil" />
      </label>
      <p class="where">
        <Icon name="pin" />
        <span dir="auto">{target ? targetName(target) : "No place picked yet"}</span>
      </p>
      {children}
      <Choices choices={draft.choices} onChange={(choices) => change({ choices })} />
      <Fault error={error} />
      <div class="spread foot">
        <Select
          label="Open for"
          value={draft.ttl_minutes}
          options={LIVES_MINUTES}
          name={duration}
          onChange={(ttl_minutes) => change({ ttl_minutes })}
        />
        <Button type="submit" look="primary" icon="send" aria-busy={busy}>
          Ask
        </Button>
      </div>
    </form>
  );
}

function Choices({ choices, onChange }: { choices: string[]; onChange(choices: string[]): void }) {
  const group = useRef<HTMLFieldSetElement>(null);
  function add() {
    onChange(choices.length ? [...choices, ""] : ["", ""]);
    requestAnimationFrame(() => group.current?.querySelectorAll("input")[choices.length]?.focus());
  }
  return (
    <fieldset ref={group}>
      <legend>{choices.length ? "They answer with one tap" : "They answer in their own words"}</legend>
      <div class="actions">
        {choices.map((choice, index) => (
          <span key={index} class="choice-field">
            <span data-text={choice || "Choice"}>
              <input
                aria-label={`Choice ${index + 1}`}
                placeholder="Choice"
                dir="auto"
                size={1}
                maxLength={LONGEST_CHOICE}
                value={choice}
                onInput={({ currentTarget }) =>
                  onChange(choices.map((old, at) => (at === index ? currentTarget.value : old)))
                }
              />
            </span>
            <IconButton
              icon="close"
              label={`Remove choice ${index + 1}`}
              action={() => onChange(choices.filter((_, at) => at !== index))}
            />
          </span>
        ))}
        {choices.length < MAX_CHOICES && (
          <Button look="quiet" icon="plus" action={add}>
            {choices.length ? "Add a choice" : "Add choices"}
          </Button>
        )}
      </div>
    </fieldset>
  );
}
