import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { screenPath } from "../../browser/route";
import { call } from "../../connection/link";
import { stopSession } from "../../stores/sessions";
import type { Dialog, Option, Session } from "../../wire";
import { Icon } from "../Icon";
import { ObstacleNotice, Refused } from "../Notices";
import { Rendered } from "../Rendered";
import { Keys } from "../screen/Keys";
import { Terminal } from "../screen/Terminal";
import { useTapGuard } from "../tapGuard";
import { useAnswering } from "./answering";
import { Options } from "./Options";
import { TextAnswer } from "./TextAnswer";

const DURING_A_TURN: Dialog["kind"][] = ["permission", "question", "plan"];

export function DialogBody({
  session,
  dialog,
  lowered,
}: {
  session: Session;
  dialog: Dialog;
  lowered: boolean;
}) {
  const writingFor = useSignal<string | null>(null);
  const writing = dialog.options.find((option) => option.id === writingFor.value);
  const { text, pending, refusal, attempt, attemptWithText } = useAnswering(session.id);
  // Other buttons come under the finger when the sheet rises or the field closes, as with a new dialog.
  const guard = useTapGuard(`${lowered} ${writing?.id}`);
  const target = { session: session.id, dialog: dialog.id };

  const latest = useRef(target);
  latest.current = target;

  function choose({ id, effect }: Option) {
    // The next box may be pressed before the last one's new dialog id has come. It commits to nothing.
    const bound = effect === "toggle" ? latest.current : target;
    attempt(id, () => call("dialog.answer", { ...bound, option: id }));
  }
  const write = (option: Option | null) => (writingFor.value = option?.id ?? null);
  async function submit({ id }: Option) {
    const answer = (words: string) => call("dialog.answer", { ...target, option: id, text: words });
    if (await attemptWithText(id, answer)) write(null);
  }

  if (lowered) return null;
  return (
    <>
      {dialog.options.length === 0 ? (
        <Terminal session={session.id} fit="text" />
      ) : (
        <Details dialog={dialog} />
      )}
      {dialog.options.length > 0 && dialog.question && <p class="prompt">{dialog.question}</p>}
      <ObstacleNotice session={session} />
      <Refused text={refusal.value} />
      {dialog.options.length === 0 && <Keys session={session} />}
      {writing ? (
        <TextAnswer
          option={writing}
          text={text}
          busy={pending.value !== null}
          onSubmit={() => submit(writing)}
          onBack={() => write(null)}
        />
      ) : (
        <>
          <Options dialog={dialog} pending={pending.value} guard={guard} onChoose={choose} onWrite={write} />
          <div class="ways-out">
            <a href={screenPath(session.id)}>{dialog.options.length ? "See the screen" : "Full screen"}</a>
            {dialog.kind !== "permission" && !dialog.options.some(({ label }) => label === "Cancel") && (
              <button type="button" {...guard(() => attempt("cancel", () => call("dialog.cancel", target)))}>
                Cancel
              </button>
            )}
            {DURING_A_TURN.includes(dialog.kind) && (
              <button
                type="button"
                class="stop"
                {...guard(() => attempt("stop", () => stopSession(session.id)))}
              >
                Stop
              </button>
            )}
          </div>
        </>
      )}
    </>
  );
}

function Details({ dialog }: { dialog: Dialog }) {
  return (
    <>
      {dialog.tabs.length > 0 && (
        <ol class="tabs" aria-label="Questions">
          {dialog.tabs.map((tab) => (
            <li key={tab.label} aria-current={tab.active && "step"}>
              {tab.answered && <Icon name="check" />}
              {tab.label}
            </li>
          ))}
        </ol>
      )}
      {dialog.html && (
        <div class="subject-matter">
          <Rendered class="details scroll" html={dialog.html} />
        </div>
      )}
      {dialog.clipped && <p class="clipped">The terminal has cut off part of this.</p>}
    </>
  );
}
