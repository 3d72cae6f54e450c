import { changesPath, filePath } from "../../browser/route";
import { bytes } from "../../browser/units";
import { call } from "../../connection/link";
import { liveSession } from "../../stores/sessions";
import { useAnswer } from "../answer";
import { Pending } from "../Fields";
import { useGradually } from "../gradually";
import { Icon } from "../Icon";
import { Empty } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Path, splitPath } from "../Path";
import { Lines } from "./Lines";

/** A folder's `file` is empty or ends in a slash. */
export function FilePage({ id, file }: { id: string; file: string }) {
  const path = file.replace(/\/$/, "");
  const [folder, name] = splitPath(path);
  const above = path ? filePath(id, folder) : changesPath(id);
  const cameFrom: string | undefined = history.state?.from;
  const up = cameFrom?.includes("/diff?") ? cameFrom : above;
  return (
    <div class="page review">
      <PageHeader
        up={up}
        title={name || "Files"}
        subtitle={folder ? <Path path={folder} /> : liveSession(id)?.project}
      />
      {file && file === path ? <Source id={id} path={path} /> : <Folder id={id} path={path} />}
    </div>
  );
}

function Source({ id, path }: { id: string; path: string }) {
  const params = { session: id, path };
  const answer = useAnswer("project.file", params, liveSession(id)?.since);
  const readOn = (start: number) => call("project.file", { ...params, start });
  return <Lines key={answer.result?.html} session={id} answer={answer} readOn={readOn} />;
}

function Folder({ id, path }: { id: string; path: string }) {
  const answer = useAnswer("project.folder", { session: id, path });
  const { entries, omitted } = answer.result ?? {};
  const [shown, group] = useGradually(entries ?? []);
  return (
    <div class="scroll form">
      <Pending answer={answer} />
      <div ref={group} class="group apart">
        {shown.map(({ name, path, is_folder, size }) => (
          <a key={path} href={filePath(id, is_folder ? `${path}/` : path)}>
            <Icon name={is_folder ? "folder" : "file"} />
            <span class="name">{name}</span>
            {size === null ? <Icon name="next" /> : <span class="value">{bytes(size)}</span>}
          </a>
        ))}
      </div>
      {entries?.length === 0 && <Empty icon="folder" title="This folder is empty" />}
      {Boolean(omitted) && <p class="hint">{omitted} more are not listed.</p>}
    </div>
  );
}
