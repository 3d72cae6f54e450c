import { useSignal } from "@preact/signals";
import { trouble } from "../connection/link";
import { canUsePasskeys } from "../connection/passkey";
import { pair, pairingError, signInByPasskey } from "../stores/pairing";
import { Button } from "./Button";
import { Sentence } from "./Notices";

export function PairPage() {
  const wantsCode = useSignal(false);
  if (trouble.value !== "locked" || wantsCode.value) return <CodeForm />;
  return (
    <div class="page pair">
      <Heading text="Farpane is locked" />
      <Button class="primary" action={signInByPasskey}>
        Unlock
      </Button>
      <Button class="secondary" action={() => (wantsCode.value = true)}>
        Pair with a code instead
      </Button>
      <Failure />
    </div>
  );
}

function CodeForm() {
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
      <Heading text="Pair this device" />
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
      {canUsePasskeys && (
        <Button class="secondary" action={signInByPasskey}>
          Use a passkey
        </Button>
      )}
      <Failure />
    </form>
  );
}

function Heading({ text }: { text: string }) {
  return (
    <>
      <img src="/icon.svg" alt="" width="72" height="72" />
      <h1>{text}</h1>
    </>
  );
}

function Failure() {
  return (
    <p class="error" role="alert">
      <Sentence text={pairingError.value ?? ""} />
    </p>
  );
}
