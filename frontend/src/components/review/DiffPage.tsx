import { useSignal } from "@preact/signals";
import { changesPath, diffPath, filePath, goAcross } from "../../browser/route";
import { call } from "../../connection/link";
import { liveSession } from "../../stores/sessions";
import type { DiffParams } from "../../wire";
import { useAnswer } from "../answer";
import { Button, IconLink } from "../Button";
import { Choice } from "../Fields";
import { PageHeader } from "../PageHeader";
import { Path, splitPath } from "../Path";
import { useChanges } from "./ChangesPage";
import { Lines } from "./Lines";

type Side = DiffParams["side"];

const SIDES: { value: Side; label: string }[] = [
  { value: null, label: "All" },
  { value: "staged", label: "Staged" },
  { value: "unstaged", label: "Not staged" },
];

export function DiffPage({ id, file }: { id: string; file: string }) {
  const side = useSignal<Side>(null);
  const params = { session: id, path: file, side: side.value };
  const answer = useAnswer("project.diff", params, liveSession(id)?.since);
  const files = useChanges(id).result?.files ?? [];
  const at = files.findIndex(({ path }) => path === file);
  const [folder, name] = splitPath(file);

  const step = (by: number, icon: "back" | "next", label: string) => {
    const other = files[at + by];
    return (
      <Button
        icon={icon}
        label={label}
        disabled={!other}
        action={() => other && goAcross(diffPath(id, other.path))}
      />
    );
  };

  return (
    <div class="page review">
      <PageHeader up={changesPath(id)} title={name} subtitle={folder && <Path path={folder} />}>
        {files[at]?.kind !== "deleted" && (
          <IconLink icon="file" label="Whole file" href={filePath(id, file)} />
        )}
      </PageHeader>
      {files[at]?.staged && files[at].unstaged && (
        <Choice
          label="Which changes"
          options={SIDES}
          value={side.value}
          onChange={(value) => (side.value = value)}
        />
      )}
      <Lines
        key={answer.result?.html}
        session={id}
        answer={answer}
        readOn={(start) => call("project.diff", { ...params, start })}
      >
        {at >= 0 && files.length > 1 && (
          <div class="stepper">
            {step(-1, "back", "Previous file")}
            {at + 1} of {files.length}
            {step(1, "next", "Next file")}
          </div>
        )}
      </Lines>
    </div>
  );
}
