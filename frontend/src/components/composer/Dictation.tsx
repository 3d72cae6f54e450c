import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { vibrate } from "../../browser/haptics";
import { type Recording, record } from "../../browser/recording";
import { Refusal } from "../../connection/socket";
import { transfer } from "../../connection/transfer";
import { composerSettings } from "../../stores/composerSettings";
import { complain } from "../../stores/toast";
import type { Dictated } from "../../wire";
import { Button } from "../Button";
import { Sentence } from "../Notices";
import { Panel } from "../Panel";

const NEEDS_HTTPS =
  "A browser offers the microphone only over HTTPS. Open Farpane by an https:// address, such as the one from `tailscale serve`.";

interface Props {
  text: Signal<string>;
  onClose(): void;
}

export function Dictation(props: Props) {
  const obstacles = [composerSettings.value?.dictation_missing, !isSecureContext && NEEDS_HTTPS];
  if (!obstacles.some(Boolean)) return <Recorder {...props} />;
  return (
    <Panel title="Dictation is not set up" onClose={props.onClose}>
      {obstacles.map(
        (obstacle) =>
          obstacle && (
            <p key={obstacle} class="explanation">
              <Sentence text={obstacle} />
            </p>
          ),
      )}
    </Panel>
  );
}

type State =
  | { is: "opening" | "transcribing" }
  | { is: "recording"; recording: Recording }
  | { is: "unsent"; audio: Blob };

function Recorder({ text, onClose }: Props) {
  const state = useSignal<State>({ is: "opening" });
  const discard = useRef(new AbortController()).current;
  const now = state.value;

  function fail(error: Error) {
    complain(error);
    onClose();
  }

  async function transcribe(audio: Blob) {
    state.value = { is: "transcribing" };
    try {
      const heard = await transfer<Dictated>("/dictation", audio, { signal: discard.signal });
      text.value = text.peek().replace(/\S$/, "$& ") + heard.text;
      onClose();
    } catch (error) {
      if (discard.signal.aborted) return;
      state.value = { is: "unsent", audio };
      (error instanceof Refusal ? fail : complain)(error as Error);
    }
  }

  useLayoutEffect(() => {
    const opening = record();
    opening.then((recording) => {
      vibrate("done");
      state.value = { is: "recording", recording };
      recording.audio.then(transcribe);
    }, fail);
    // Leaving the page ends the recording, and what was said still reaches the draft.
    return () => void Promise.allSettled([opening.then((recording) => recording.stop())]);
  }, []);

  function cancel() {
    discard.abort();
    onClose();
  }

  return (
    <div class="recorder">
      <Button icon="close" label="Discard the recording" action={cancel} />
      <p role="status">
        {now.is === "recording" && <Clock onLimit={now.recording.stop} />}
        {now.is === "opening" && "Opening the microphone…"}
        {now.is === "transcribing" && "Transcribing…"}
        {now.is === "unsent" && "Not transcribed yet"}
      </p>
      {now.is === "recording" && (
        <Button class="round disc send" icon="check" label="Done" action={now.recording.stop} />
      )}
      {now.is === "unsent" && (
        <Button icon="refresh" label="Try again" action={() => transcribe(now.audio)} />
      )}
      {now.is === "transcribing" && (
        <span class="round">
          <span class="spinner" />
        </span>
      )}
    </div>
  );
}

function Clock({ onLimit }: { onLimit(): void }) {
  const seconds = useSignal(0);
  useEffect(() => {
    const began = Date.now();
    const timer = setInterval(() => {
      seconds.value = Math.round((Date.now() - began) / 1000);
      // The server refuses a recording that is over its limit by any amount.
      if (seconds.value + 2 >= (composerSettings.peek()?.recording_limit ?? Infinity)) onLimit();
    }, 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <>
      <span class="pulse" />
      Listening <time aria-hidden="true">{new Date(seconds.value * 1000).toISOString().slice(14, 19)}</time>
    </>
  );
}
