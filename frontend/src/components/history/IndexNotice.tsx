import { indexProgress } from "../../stores/searchIndex";
import { Callout } from "../Notices";

export function IndexNotice() {
  const index = indexProgress.value;
  if (index?.problem) return <Callout text={index.problem} />;
  if (!index?.building) return null;
  return (
    <label class="hint indexing">
      Indexing, {index.percent}%. Until it is done, a search may miss messages.
      <progress max={100} value={index.percent} />
    </label>
  );
}
