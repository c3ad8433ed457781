import type { Question } from "../api/types";
import { Icon } from "../ui/Icon";

export const placeName = (question: Question) => question.place?.name ?? "A pinned spot";

export const Heading = ({ question }: { question: Question }) => (
  <div class="heading">
    <h2 dir="auto">{question.text}</h2>
    <p class="where">
      <Icon name="pin" />
      <span dir="auto">{placeName(question)}</span>
    </p>
  </div>
);
