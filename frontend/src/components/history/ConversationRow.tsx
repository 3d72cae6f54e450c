import { conversationPath, sessionPath } from "../../browser/route";
import { age } from "../../browser/time";
import type { Conversation } from "../../wire";
import { Machine } from "../Machine";
import { Rendered } from "../Rendered";

export function ConversationRow(props: { conversation: Conversation; withProject: boolean }) {
  const { id, title, project, agent, at, session, elsewhere, hit, host } = props.conversation;
  const href = session && !hit ? sessionPath(session) : conversationPath(id, { around: hit?.around });
  return (
    <li>
      <a class="row" href={href}>
        <div>
          <div class="headline">
            <h3>{title}</h3>
            {(session || elsewhere) && <span class="tag good">{session ? "live" : "live elsewhere"}</span>}
            <time>{age(at)}</time>
          </div>
          <p class="origin">
            {props.withProject && <Machine host={host} />}
            {props.withProject && `${project} · `}
            <span class="agent">{agent}</span>
          </p>
          {hit && <Rendered class="snippet" html={hit.html} />}
        </div>
      </a>
    </li>
  );
}
