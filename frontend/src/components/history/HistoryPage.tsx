import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { goAcross, historyPath, LIST_PATH, newSessionPath } from "../../browser/route";
import { indexProgress } from "../../stores/searchIndex";
import type { Conversation } from "../../wire";
import { Avatar } from "../Avatar";
import { useAnswer } from "../answer";
import { Button, IconLink } from "../Button";
import { Line, Pending } from "../Fields";
import { useGradually } from "../gradually";
import { Icon } from "../Icon";
import { Machine } from "../Machine";
import { Empty } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Path } from "../Path";
import { Unreached } from "../Unreached";
import { ConversationRow } from "./ConversationRow";
import { IndexNotice } from "./IndexNotice";

const PAGE = 50;
const SHOWN_PER_PROJECT = 3;
const PROJECTS_AT_ONCE = 8;
// Safari throws if the address changes more than a hundred times in ten seconds.
const TYPING_MS = 120;

interface Props {
  words: string;
  project: string | null;
  /** The machine that `project` is on. */
  host: string | null;
}

export function HistoryPage({ words, project, host }: Props) {
  const typed = useSignal(words);
  const limit = useSignal(PAGE);
  useLayoutEffect(() => {
    typed.value = words;
    limit.value = PAGE;
  }, [words, project, host]);
  useEffect(() => {
    if (typed.value === words) return;
    const timer = setTimeout(goAcross, TYPING_MS, historyPath({ words: typed.value, project, host }));
    return () => clearTimeout(timer);
  }, [typed.value, words]);

  const query = words.trim();
  const overview = !query && !project;
  const params = overview ? { per_project: SHOWN_PER_PROJECT } : { query, cwd: project, limit: limit.value };
  const answer = useAnswer("conversations.list", params, indexProgress.value?.building);
  const { conversations = [], total, unreached } = answer.result ?? {};
  // Two machines may have a folder of the same path.
  const shown = project ? conversations.filter((each) => each.host === host) : conversations;
  const missing = unreached?.filter((name) => !project || name === host);

  return (
    <div class="page history">
      <PageHeader
        up={project ? historyPath() : LIST_PATH}
        title="History"
        subtitle={project && <Path path={project} />}
        host={project ? host : undefined}
      >
        {project && <IconLink icon="plus" label="New session here" href={newSessionPath(project, host)} />}
      </PageHeader>
      <search class="search-field">
        <Icon name="search" />
        <Line
          type="search"
          label="Search titles and messages"
          enterkeyhint="search"
          maxLength={1000}
          value={typed.value}
          onText={(text) => (typed.value = text)}
        />
      </search>
      <div key={`${project} ${query}`} class="scroll rows">
        <IndexNotice />
        <Unreached missing={missing} things="conversations" askAgain={answer.askAgain} />
        <Pending answer={answer} />
        {overview ? (
          <Projects conversations={conversations} />
        ) : (
          <Rows members={shown.slice(0, limit.value)} withProject={!project} />
        )}
        {total !== undefined && total > conversations.length && (
          <Button class="more" action={() => (limit.value += PAGE)}>
            Show more
          </Button>
        )}
        {total === conversations.length && !shown.length && (query || !missing?.length) && (
          <Empty icon="search" title={query ? "Nothing found" : "No conversations yet"}>
            <p>
              {query
                ? "No title or message has all of those words."
                : "Every conversation on your computer appears here."}
            </p>
          </Empty>
        )}
      </div>
    </div>
  );
}

function Projects({ conversations }: { conversations: Conversation[] }) {
  const projects = new Map<string, Conversation[]>();
  for (const each of conversations) {
    const place = `${each.host ?? ""}:${each.cwd}`;
    projects.set(place, [...(projects.get(place) ?? []), each]);
  }
  const [shown, list] = useGradually([...projects], PROJECTS_AT_ONCE);
  return (
    <div ref={list}>
      {shown.map(([place, members]) => (
        <Project key={place} members={members} />
      ))}
    </div>
  );
}

function Project({ members }: { members: Conversation[] }) {
  const { cwd, project: name, host, in_project } = members[0] as Conversation;
  return (
    <section>
      <h2>
        <a class="project" href={historyPath({ project: cwd, host })}>
          <Avatar project={name} />
          <span class="name">{name}</span>
          <Machine host={host} />
          <span class="value">{in_project}</span>
          <Icon name="next" />
        </a>
      </h2>
      <Rows members={members} withProject={false} />
    </section>
  );
}

function Rows({ members, withProject }: { members: Conversation[]; withProject: boolean }) {
  const [shown, list] = useGradually(members);
  return (
    <ul ref={list}>
      {shown.map((conversation) => (
        <ConversationRow key={conversation.id} conversation={conversation} withProject={withProject} />
      ))}
    </ul>
  );
}
