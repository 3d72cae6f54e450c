import { useSignal } from "@preact/signals";
import { moment } from "../../browser/time";
import { bytes, count } from "../../browser/units";
import { call } from "../../connection/link";
import type { ProjectUploads, Uploaded } from "../../wire";
import { useAnswer } from "../answer";
import { Button } from "../Button";
import { Confirmation } from "../Confirmation";
import { Pending } from "../Fields";
import { Icon } from "../Icon";
import { Machine } from "../Machine";
import { Panel } from "../Panel";
import { Path, splitPath } from "../Path";
import { Unreached } from "../Unreached";

const placeOf = ({ host, cwd }: ProjectUploads) => `${host ?? ""}:${cwd}`;

export function Uploads() {
  const answer = useAnswer("uploads.list", {});
  const opened = useSignal<string | null>(null);
  const doomed = useSignal<Uploaded[] | null>(null);
  const project = answer.result?.projects.find((each) => placeOf(each) === opened.value);
  const remove = (uploads: Uploaded[]) =>
    call("uploads.delete", { ids: uploads.map(({ id }) => id) }).then(answer.askAgain);
  const unwanted = doomed.value;

  return (
    <>
      <Pending answer={answer} />
      <div class="group">
        {answer.result?.projects.map((each) => (
          <Button key={placeOf(each)} action={() => (opened.value = placeOf(each))}>
            <span class="name">
              <Machine host={each.host} />
              {splitPath(each.cwd)[1]} <Path path={each.cwd} />
            </span>
            <span class="value">{bytes(each.size)}</span>
            <Icon name="next" />
          </Button>
        ))}
        {answer.result?.projects.length === 0 && <p class="value">Nothing has been uploaded.</p>}
      </div>
      <Unreached missing={answer.result?.unreached} things="uploads" askAgain={answer.askAgain} />
      {project && !unwanted && (
        <Panel
          title={`Uploads ${project.host ? `on ${project.host}, ` : ""}in ${splitPath(project.cwd)[1]}`}
          onClose={() => (opened.value = null)}
          footer={
            <Button class="secondary danger" action={() => (doomed.value = project.uploads)}>
              Delete all
            </Button>
          }
        >
          <div class="group apart">
            {project.uploads.map((upload) => (
              <UploadRow key={upload.id} upload={upload} onDelete={() => (doomed.value = [upload])} />
            ))}
          </div>
        </Panel>
      )}
      {unwanted && (
        <Confirmation
          title={`Delete ${count(unwanted.length, "upload")}?`}
          verb="Delete"
          action={() => remove(unwanted)}
          onClose={() => (doomed.value = null)}
        >
          The agent can no longer open a deleted file, and the conversation shows a placeholder for it.
        </Confirmation>
      )}
    </>
  );
}

function UploadRow({ upload, onDelete }: { upload: Uploaded; onDelete(): void }) {
  return (
    <div class="split">
      {upload.is_image ? <img src={upload.url} alt="" loading="lazy" /> : <Icon name="file" />}
      <span class="name">
        {upload.name}
        <small>
          {bytes(upload.size)} · {moment(upload.at)}
        </small>
      </span>
      <Button icon="close" label={`Delete ${upload.name}`} action={onDelete} />
    </div>
  );
}
