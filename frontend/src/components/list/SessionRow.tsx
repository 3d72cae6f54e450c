import { textIn } from "../../browser/markup";
import { openSession, sessionPath } from "../../browser/route";
import { age, moment } from "../../browser/time";
import { absent } from "../../connection/hosts";
import { isUnread } from "../../stores/attention";
import { attachmentsOf, draftOf } from "../../stores/drafts";
import { isStuck, outgoing } from "../../stores/outbox";
import type { Dialog, Session } from "../../wire";
import { Avatar } from "../Avatar";
import { Machine } from "../Machine";
import { Ungated, Unread } from "../Notices";

export function SessionRow({ session }: { session: Session }) {
  const { id, project, dialog, host, since } = session;
  const away = absent(host);
  const messages = outgoing.value.filter((message) => message.session === id);
  const stuck = messages.some(isStuck);
  return (
    <li>
      <a
        class={`row ${away ? "absent" : session.status}`}
        href={sessionPath(id)}
        aria-current={openSession.value === id && "page"}
      >
        <Avatar project={project} />
        <div>
          <div class="headline">
            <h3>{session.title}</h3>
            <time>{away ? `as of ${moment(since)}` : age(since)}</time>
            {isUnread(session) && <Unread />}
          </div>
          <p class="origin">
            <Machine host={host} />
            {project} · {session.agent_label}
          </p>
          <p class="last-line">{dialog ? gist(dialog) : session.last_line || (!away && session.note)}</p>
          <div class="tags">
            {session.ungated && <Ungated />}
            {stuck && <span class="tag danger">message not delivered</span>}
            {!stuck && messages.length > 0 && <span class="tag">message waiting</span>}
            {(draftOf(id).value || attachmentsOf(id).value.length > 0) && <span class="tag">draft</span>}
          </div>
        </div>
      </a>
    </li>
  );
}

/** What is being asked. A permission's own question is nearly always "Do you want to proceed?". */
function gist({ kind, title, question, html }: Dialog): string {
  if (kind !== "permission") return question ?? title;
  const subject = textIn(html, "pre, dd, p");
  return subject
    ? `${title.endsWith("?") ? "Approve" : title}: ${subject.slice(0, 200)}`
    : (question ?? title);
}
