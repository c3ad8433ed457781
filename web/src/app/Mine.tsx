import { answerPath } from "../logic/links";
import { newestFirst } from "../logic/progress";
import { outcomeWords, standingWords } from "../logic/trust";
import { age, count, joined } from "../logic/words";
import { QuestionCard } from "../questions/QuestionCard";
import { now } from "../state/clock";
import { followed } from "../state/questions";
import { Link, Onward } from "../ui/controls";
import { Empty } from "../ui/notices";
import { useAnsweredBefore } from "./OneQuestion";
import { Screen } from "./Screen";
import { useStanding } from "./Standing";

export function Mine() {
  const { value: answered = [] } = useAnsweredBefore();
  const { value: standing } = useStanding();
  const outcome = (id: string) => outcomeWords(standing?.answers.find(({ question_id }) => question_id === id));
  return (
    <Screen title="My questions">
      <Onward
        to="/app/mine/standing"
        icon="medal"
        title="Your standing"
        hint={standing ? standingWords(standing) : "Points and badges"}
      />
      {newestFirst(followed.value).map((question) => (
        <QuestionCard key={question.id} question={question} />
      ))}
      {!followed.value.length && (
        <Empty icon="chat" title="No questions yet">
          <p>What you ask stays here until a day after it closes.</p>
          <Link class="button primary" to="/app/ask">
            Ask a question
          </Link>
        </Empty>
      )}
      {answered.length > 0 && (
        <section class="stack tight" aria-label="You answered">
          <h2 class="eyebrow">You answered</h2>
          <div class="card rows">
            {answered.map(({ id, text, answers, created_at }) => (
              <Onward
                key={id}
                to={answerPath(id)}
                title={text}
                hint={joined(outcome(id) || count(answers.length, "answer"), `asked ${age(created_at, now())}`)}
              />
            ))}
          </div>
        </section>
      )}
    </Screen>
  );
}
