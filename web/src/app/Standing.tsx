import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { people } from "../logic/trust";
import { count } from "../logic/words";
import { connection } from "../state/questions";
import { Caption } from "../ui/controls";
import { useLoad } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Fault, Loading } from "../ui/notices";
import { Screen } from "./Screen";
import { Group } from "./settings/parts";

/** Waits for a connection, so that looking never makes an identity. */
export function useStanding() {
  const known = connection.value !== "none";
  return useLoad(() => (known ? api.standing() : undefined), [known]);
}

export function Standing() {
  const { value, error } = useStanding();
  return (
    <Screen title="Your standing" back="/app/mine">
      <Fault error={error} />
      {value ? <Earned {...value} /> : !error && <Loading />}
    </Screen>
  );
}

const Earned = ({ points, proven, right, wrong, thanks, helped, badges, allowance }: Schemas["Standing"]) => (
  <>
    <section class="card stack tight" aria-label="Points">
      <p class="verdict">
        <strong>{count(points, "point")}</strong>
      </p>
      <p>{helped ? `Your answers helped ${people(helped)}.` : "Points are for being right, and for thanks."}</p>
      <dl class="totals">
        {Object.entries({ Right: right, Wrong: wrong, Thanks: thanks }).map(([name, total]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{total.toLocaleString("en")}</dd>
          </div>
        ))}
      </dl>
      <small>
        {proven ? "You are proven, so your answers count for more." : "Your answers count for more as they hold up."}{" "}
        Each is graded when its question closes.
      </small>
    </section>
    {allowance && (
      <Group title="Asking">
        <div class="row">
          <Caption
            title={`${allowance.left} of ${count(allowance.per_day, "question")} left today`}
            hint="Answering where you are earns more."
          />
        </div>
      </Group>
    )}
    <Group title="Badges">
      {badges.map(({ id, name, description, earned }) => (
        <div key={id} class={`row badge ${earned ? "earned" : ""}`}>
          <Icon name="medal" />
          <Caption title={name} hint={description} />
          <small>{earned ? "Earned" : "Not yet"}</small>
        </div>
      ))}
    </Group>
  </>
);
