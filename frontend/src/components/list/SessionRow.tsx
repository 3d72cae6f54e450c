import { textIn } from "../../browser/markup";
import { openSession, sessionPath } from "../../browser/route";
import { age } from "../../browser/time";
import { isUnread } from "../../stores/attention";
import { attachmentsOf, draftOf } from "../../stores/drafts";
import { isStuck, outgoing } from "../../stores/outbox";
import type { Dialog, Session } from "../../wire";
import { Avatar } from "../Avatar";
import { Ungated, Unread } from "../Notices";

export function SessionRow({ session }: { session: Session }) {
  const { id, project, dialog } = session;
  const messages = outgoing.value.filter((message) => message.session === id);
  const stuck = messages.some(isStuck);
  return (
    <li>
      <a
        class={`row ${session.status}`}
        href={sessionPath(id)}
        aria-current={openSession.value === id && "page"}
      >
        <Avatar project={project} />
        <div>
          <div class="headline">
            <h3>{session.title}</h3>
            <time>{age(session.since)}</time>
            {isUnread(session) && <Unread />}
          </div>
          <p class="origin">
            {project} · {session.agent_label}
          </p>
          <p class="last-line">{dialog ? gist(dialog) : session.last_line || session.note}</p>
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
