import { bytes } from "../../browser/units";
import { attachmentsOf } from "../../stores/drafts";
import { uploads } from "../../stores/uploads";
import type { Uploaded } from "../../wire";
import { Button } from "../Button";

export function Attachments({ session }: { session: string }) {
  const attachments = attachmentsOf(session);
  const pending = uploads.value.filter((upload) => upload.session === session);
  if (!attachments.value.length && !pending.length) return null;
  const remove = (unwanted: Uploaded) =>
    (attachments.value = attachments.value.filter((it) => it !== unwanted));

  return (
    <ul class="attachments" aria-label="Attachments">
      {attachments.value.map((upload) => (
        <li key={upload.id}>
          {upload.is_image ? (
            <img src={upload.url} alt={upload.name} />
          ) : (
            <div>
              <b>{upload.name}</b>
              {bytes(upload.size)}
            </div>
          )}
          <Button icon="close" label={`Remove ${upload.name}`} action={() => remove(upload)} />
        </li>
      ))}
      {pending.map((upload) => (
        <li key={upload}>
          <div>
            <b>{upload.file.name}</b>
            {upload.failed.value ? (
              <Button action={() => upload.start()}>Not uploaded. Retry</Button>
            ) : (
              <progress aria-label="Uploading" value={upload.progress.value} />
            )}
          </div>
          <Button icon="close" label={`Remove ${upload.file.name}`} action={() => upload.remove()} />
        </li>
      ))}
    </ul>
  );
}
