import { useLayoutEffect, useRef } from "preact/hooks";
import { roomForTwoPanes } from "../../browser/media";
import { goAcross, openSession, sessionPath } from "../../browser/route";
import { absent } from "../../connection/hosts";
import { isUnread } from "../../stores/attention";
import { sessions } from "../../stores/sessions";
import { Machine } from "../Machine";
import { Unread } from "../Notices";

/** Every session, one tap away. Their order ignores status, so that none moves under a finger. */
export function Switcher() {
  const all = sessions.value?.toSorted(
    (a, b) =>
      a.project.localeCompare(b.project) ||
      (a.host ?? "").localeCompare(b.host ?? "") ||
      a.id.localeCompare(b.id),
  );
  const strip = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    strip.current
      ?.querySelector("[aria-current=page]")
      ?.scrollIntoView({ inline: "center", block: "nearest" });
  }, []);

  if (roomForTwoPanes.value || !all?.some(({ id }) => id !== openSession.value)) return null;
  return (
    <nav ref={strip} class="switcher" aria-label="Switch session">
      {all.map((session) => {
        const { id, project, title, status, host } = session;
        const hasTwin = all.some(
          (other) => other.id !== id && other.project === project && other.host === host,
        );
        return (
          <button
            key={id}
            type="button"
            class={absent(host) ? "absent" : status}
            aria-current={id === openSession.value && "page"}
            onClick={() => goAcross(sessionPath(id))}
          >
            {status === "blocked" && <span class="unread" role="img" aria-label="Needs you" />}
            {status === "working" && <span class="spinner" role="img" aria-label="Working" />}
            {isUnread(session) && <Unread />}
            <Machine host={host} />
            <span>{hasTwin && title !== project ? `${project}: ${title}` : project}</span>
          </button>
        );
      })}
    </nav>
  );
}
