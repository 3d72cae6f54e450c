import { useSignal } from "@preact/signals";
import { trouble } from "../connection/link";
import { pair, pairingError } from "../stores/pairing";
import { Sentence } from "./Notices";

export function PairPage() {
  const code = useSignal("");
  const busy = useSignal(false);

  async function submit(event: Event) {
    event.preventDefault();
    busy.value = true;
    await pair(code.value.trim());
    busy.value = false;
  }

  return (
    <form class="page pair" onSubmit={submit}>
      <img src="/icon.svg" alt="" width="72" height="72" />
      <h1>Pair this device</h1>
      <p>
        {trouble.value === "revoked" && "Its access was revoked. "}
        Run <code>farpane pair</code> on your computer, then scan the QR code or type the code here.
      </p>
      <input
        aria-label="Pairing code"
        placeholder="Code"
        autocomplete="one-time-code"
        autocapitalize="characters"
        autocorrect="off"
        spellcheck={false}
        enterkeyhint="go"
        value={code}
        onInput={(event) => {
          code.value = event.currentTarget.value;
        }}
      />
      <button type="submit" class="primary" disabled={busy.value || !code.value.trim()}>
        Pair
      </button>
      <p class="error" role="alert">
        <Sentence text={pairingError.value ?? ""} />
      </p>
    </form>
  );
}
