import { useSignal } from "@preact/signals";
import { consents } from "../../stores/consents";
import { Button } from "../Button";
import { later } from "../later";

const ConsentPanel = later((parts) => parts.ConsentPanel);

/** Anybody on the internet can ask, so a request never opens by itself, and its own words stay out of the banner. */
export function ConsentBanner() {
  const reviewing = useSignal(false);
  const count = consents.value?.requests.length ?? 0;
  if (!count && !reviewing.value) return null;
  return (
    <>
      {count > 0 && (
        <div class="banner" role="status">
          <p>{count > 1 ? `${count} clients ask` : "A client asks"} to use the connector.</p>
          <Button action={() => (reviewing.value = true)}>Review</Button>
        </div>
      )}
      {reviewing.value && <ConsentPanel onClose={() => (reviewing.value = false)} />}
    </>
  );
}
