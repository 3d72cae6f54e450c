import { diffPath, filePath, sessionPath } from "../../browser/route";
import { count } from "../../browser/units";
import { liveSession } from "../../stores/sessions";
import type { ChangedFile, Changes } from "../../wire";
import { useAnswer } from "../answer";
import { Button } from "../Button";
import { Pending } from "../Fields";
import { useGradually } from "../gradually";
import { Icon } from "../Icon";
import { Empty } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Path, splitPath } from "../Path";

/** A project changes when its agent's turn or dialog ends. */
export const useChanges = (id: string) =>
  useAnswer("project.changes", { session: id }, liveSession(id)?.since);

export function ChangesPage({ id }: { id: string }) {
  const answer = useChanges(id);
  const changes = answer.result;
  const [shown, group] = useGradually(changes?.files ?? []);
  return (
    <div class="page">
      <PageHeader
        up={sessionPath(id)}
        title="Changes"
        subtitle={changes ? position(changes) : liveSession(id)?.project}
      >
        <Button icon="refresh" label="Refresh" action={answer.askAgain} />
      </PageHeader>
      <div class="scroll form">
        <Pending answer={answer} />
        {changes?.files.length === 0 && (
          <Empty icon="check" title="No changes">
            <p>Everything in this folder is as it was last committed.</p>
          </Empty>
        )}
        {changes && changes.files.length > 0 && (
          <>
            <h2 class="total">
              {count(changes.files.length + changes.omitted, "file")} changed <Stat files={changes.files} />
            </h2>
            <div ref={group} class="group">
              {shown.map((file) => (
                <FileRow key={file.path} id={id} file={file} />
              ))}
            </div>
          </>
        )}
        {Boolean(changes?.omitted) && <p class="hint">{changes?.omitted} of them are not listed.</p>}
        {changes && changes.elsewhere > 0 && (
          <p class="hint">
            The repository has {count(changes.elsewhere, "changed file")} outside this folder.
          </p>
        )}
        <div class="group apart">
          <a class="link" href={filePath(id)}>
            <Icon name="folder" />
            Browse all files
          </a>
        </div>
      </div>
    </div>
  );
}

function position({ branch, commit, ahead, behind }: Changes): string {
  const parts = [branch ?? `detached at ${commit}`, ahead && `${ahead} ahead`, behind && `${behind} behind`];
  return parts.filter(Boolean).join(" · ");
}

function FileRow({ id, file }: { id: string; file: ChangedFile }) {
  const [folder, name] = splitPath(file.path);
  return (
    <a href={diffPath(id, file.path)}>
      <span class={`change ${file.kind}`} role="img" aria-label={file.kind} title={file.kind}>
        {file.kind[0]}
      </span>
      <span class="name">
        {name} {(file.old_path || folder) && <Path path={file.old_path ? `was ${file.old_path}` : folder} />}
      </span>
      {file.staged && <span class="tag">{file.unstaged ? "partly staged" : "staged"}</span>}
      <Stat files={[file]} />
    </a>
  );
}

function Stat({ files }: { files: ChangedFile[] }) {
  const sum = (side: "added" | "deleted") => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  return (
    <span class="stat">
      {sum("added") > 0 && <ins>+{sum("added")}</ins>}
      {sum("deleted") > 0 && <del>−{sum("deleted")}</del>}
    </span>
  );
}
