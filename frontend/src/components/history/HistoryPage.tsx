import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { goAcross, historyPath, LIST_PATH, newSessionPath } from "../../browser/route";
import { indexProgress } from "../../stores/searchIndex";
import type { Conversation } from "../../wire";
import { Avatar } from "../Avatar";
import { useAnswer } from "../answer";
import { Button, IconLink } from "../Button";
import { Line, Pending } from "../Fields";
import { Icon } from "../Icon";
import { Empty } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Path } from "../Path";
import { ConversationRow } from "./ConversationRow";
import { IndexNotice } from "./IndexNotice";

const PAGE = 50;
const SHOWN_PER_PROJECT = 3;
// Safari throws if the address changes more than a hundred times in ten seconds.
const TYPING_MS = 120;

export function HistoryPage({ words, project }: { words: string; project: string | null }) {
  const typed = useSignal(words);
  const limit = useSignal(PAGE);
  useLayoutEffect(() => {
    typed.value = words;
    limit.value = PAGE;
  }, [words, project]);
  useEffect(() => {
    if (typed.value === words) return;
    const timer = setTimeout(goAcross, TYPING_MS, historyPath({ words: typed.value, project }));
    return () => clearTimeout(timer);
  }, [typed.value, words]);

  const query = words.trim();
  const overview = !query && !project;
  const params = overview ? {} : { query, cwd: project, limit: limit.value };
  const answer = useAnswer("conversations.list", params, indexProgress.value?.building);
  const { conversations = [], total } = answer.result ?? {};

  return (
    <div class="page history">
      <PageHeader
        up={project ? historyPath() : LIST_PATH}
        title="History"
        subtitle={project && <Path path={project} />}
      >
        {project && <IconLink icon="plus" label="New session here" href={newSessionPath(project)} />}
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
        <Pending answer={answer} />
        {overview ? (
          byProject(conversations).map(([cwd, members]) => <Project key={cwd} cwd={cwd} members={members} />)
        ) : (
          <Rows members={conversations.slice(0, limit.value)} withProject={!project} />
        )}
        {total !== undefined && total > conversations.length && (
          <Button class="more" action={() => (limit.value += PAGE)}>
            Show more
          </Button>
        )}
        {total === 0 && (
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

function byProject(conversations: Conversation[]): [string, Conversation[]][] {
  const projects = new Map<string, Conversation[]>();
  for (const each of conversations) projects.set(each.cwd, [...(projects.get(each.cwd) ?? []), each]);
  return [...projects];
}

function Project({ cwd, members }: { cwd: string; members: Conversation[] }) {
  const name = members[0]?.project ?? cwd;
  return (
    <section>
      <h2>
        <a class="project" href={historyPath({ project: cwd })}>
          <Avatar project={name} />
          <span class="name">{name}</span>
          <span class="value">{members.length}</span>
          <Icon name="next" />
        </a>
      </h2>
      <Rows members={members.slice(0, SHOWN_PER_PROJECT)} withProject={false} />
    </section>
  );
}

function Rows({ members, withProject }: { members: Conversation[]; withProject: boolean }) {
  return (
    <ul>
      {members.map((conversation) => (
        <ConversationRow key={conversation.id} conversation={conversation} withProject={withProject} />
      ))}
    </ul>
  );
}
