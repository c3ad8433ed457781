/** One need's game: the item in hand, the plane, the aspects and the score. */
import { useRef, useState } from "preact/hooks";
import { PastQuestion } from "../archive/Past";
import { sayError } from "../state/toast";
import { Button, Link } from "../ui/controls";
import { useLoad } from "../ui/hooks";
import { Fault, Loading, Note } from "../ui/notices";
import { Aspects } from "./Aspects";
import { moves, type Need, type Use } from "./moves";
import { Plane } from "./Plane";

const MORE_BUDGET = 10;
const MOST_BUDGET = 200;
const USES: [Use, string, string][] = [
  ["training", "Training label", "It teaches the game, and the points move. A relevant one scores 10."],
  ["validation", "Validation point", "It is drawn by lot and tests your line, which can score up to 100."],
];

export function Round({ id }: { id: string }) {
  const { value: first, error } = useLoad(() => moves.get(id), []);
  const [latest, setLatest] = useState<Need>();
  const [use, setUse] = useState<Use>("training");
  const [picked, setPicked] = useState<string>();
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  const need = latest ?? first;
  if (!need) return error ? <Fault error={error} /> : <Loading />;

  /** One at a time, so that the last reply is to the last move. */
  function play(move: () => Promise<Need>): Promise<void> {
    const played = turn.current.then(move).then(setLatest);
    turn.current = played.catch(() => {});
    return played;
  }
  function pick(item: string) {
    setPicked(item);
    setUse("training");
  }
  const { round, budget, spent } = need;
  const dealt = use === "training" ? round.to_train : round.to_validate;
  const item = round.items.find((one) => one.id === (picked ?? dealt));
  const isSpent = spent >= budget && !item?.use;
  const settle = (move: () => Promise<Need>) => play(move).then(() => setPicked(undefined));
  return (
    <>
      <div class="spread wrap">
        <div class="gap">
          <Link to="/console?view=labels">All needs</Link>
          <h1 class="need" dir="auto">
            {need.text}
          </h1>
        </div>
        <dl class="standing" aria-live="polite">
          <Figure name="Labels left" value={budget - spent} />
          <Figure name="Found" value={round.score.found} />
          <Figure name="Line right" value={`${round.score.right} of ${round.score.validated}`} />
          <Figure name="Score" value={round.score.points} />
        </dl>
      </div>
      <div class="two-columns">
        <div class="stack">
          <section class="card stack tight" aria-label="The item in hand">
            <div class="actions">
              {USES.map(([each, name]) => (
                <Button
                  key={each}
                  look="chip"
                  aria-pressed={use === each}
                  action={() => {
                    setUse(each);
                    setPicked(undefined);
                  }}
                >
                  {name}
                </Button>
              ))}
            </div>
            <small>{USES.find(([each]) => each === use)?.[2]}</small>
            {isSpent ? (
              <>
                <Note>The budget is spent. You can still move the line and correct labels.</Note>
                {budget < MOST_BUDGET && (
                  <Button
                    icon="plus"
                    action={() => play(() => moves.change(id, { budget: Math.min(budget + MORE_BUDGET, MOST_BUDGET) }))}
                  >
                    {MORE_BUDGET} more labels
                  </Button>
                )}
              </>
            ) : item ? (
              <InHand
                id={item.id}
                relevant={item.relevant}
                onJudge={(relevant) => settle(() => moves.judge(id, { item: item.id, relevant, use }))}
                onTakeBack={() => settle(() => moves.takeBack(id, item.id))}
              />
            ) : (
              <Note>Everything that these aspects find has a label. Add an aspect to find more.</Note>
            )}
          </section>
          <Aspects
            bars={round.aspects}
            onPick={pick}
            onChange={(aspects) => play(() => moves.change(id, { aspects }))}
          />
        </div>
        {round.items.length > 0 && (
          <Plane
            items={round.items}
            line={{ slope: 1, intercept: 0, ...need.line }}
            picked={isSpent ? undefined : item?.id}
            onPick={pick}
            onMove={(line) => play(() => moves.change(id, { line })).catch(sayError)}
          />
        )}
      </div>
    </>
  );
}

const Figure = ({ name, value }: { name: string; value: number | string }) => (
  <div>
    <dt>{name}</dt>
    <dd>{value}</dd>
  </div>
);

interface InHandProps {
  id: string;
  relevant: boolean | null;
  onJudge(relevant: boolean): Promise<void>;
  onTakeBack(): Promise<void>;
}

function InHand({ id, relevant, onJudge, onTakeBack }: InHandProps) {
  const { value, error, loading } = useLoad(() => moves.item(id), [id]);
  // Until the text has come, a second click would label an item that nobody has read.
  const judge = (verdict: boolean) => () => loading || onJudge(verdict);
  return (
    <>
      <Fault error={error} />
      <div class="in-hand" aria-busy={loading} aria-live="polite">
        {value && !loading && <PastQuestion related={value} />}
      </div>
      <div class="actions verdicts">
        <Button icon="check" aria-pressed={relevant === true} action={judge(true)}>
          Relevant
        </Button>
        <Button icon="close" aria-pressed={relevant === false} action={judge(false)}>
          Not relevant
        </Button>
        {relevant !== null && (
          <Button look="quiet" action={onTakeBack}>
            Take back
          </Button>
        )}
      </div>
    </>
  );
}
