// News from beyond the page, under its header.

import { roomForTwoPanes } from "../browser/media";
import { route, sessionPath } from "../browser/route";
import { online } from "../connection/link";
import { callers, putCallersAside } from "../stores/attention";
import { lapsed, turnPushOff, turnPushOn } from "../stores/push";
import { outdated } from "../stores/version";
import { Button } from "./Button";
import { ConsentBanner } from "./connector/ConsentBanner";
import { Machine } from "./Machine";
import { ConnectionNotice } from "./Notices";

export function Banners() {
  const listInView = !route.value.page || roomForTwoPanes.value;
  return (
    <>
      <ConnectionNotice />
      {outdated.value && (
        <div class="banner" role="status">
          <p>Farpane has been updated.</p>
          <Button action={() => location.reload()}>Reload</Button>
        </div>
      )}
      {online.value && lapsed.value && (
        <div class="banner" role="status">
          <p>Notifications have stopped.</p>
          <Button action={turnPushOn}>Turn on</Button>
          <Button icon="close" label="Leave them off" action={turnPushOff} />
        </div>
      )}
      {online.value && <ConsentBanner />}
      {online.value && !listInView && <Caller />}
    </>
  );
}

function Caller() {
  const [first, ...others] = callers.value;
  if (!first) return null;
  return (
    <div class="banner caller" role="status">
      <a href={sessionPath(first.id)}>
        <Machine host={first.host} />
        <b>
          {others.length
            ? `${first.project} and ${others.length} more need you`
            : `${first.project} needs you`}
        </b>{" "}
        {first.title}
      </a>
      <Button icon="close" label="Not now" action={putCallersAside} />
    </div>
  );
}
