import { useSignal } from "@preact/signals";
import type { Folder } from "../../wire";
import { useAnswer } from "../answer";
import { Button } from "../Button";
import { Line, Pending } from "../Fields";
import { Icon } from "../Icon";
import { Panel } from "../Panel";
import { splitPath } from "../Path";

interface Props {
  host: string | null;
  roots: Folder[];
  onChoose(folder: Folder): void;
  onClose(): void;
}

const inside = (path: string) => path.replace(/\/?$/, "/");

/** Browses by taps or by typing: what follows the last slash narrows the list, as in a shell. */
export function FolderPanel({ host, roots, onChoose, onClose }: Props) {
  const typed = useSignal(inside(roots[0]?.path ?? "~"));
  const [path, prefix] = splitPath(typed.value);
  const answer = useAnswer("folders.list", { host, path: path || "~", prefix });
  const { result } = answer;
  const folder = prefix ? result?.folders.find(({ name }) => name === prefix) : result?.folder;
  const elsewhere = result?.parent ? [] : roots.filter((root) => root.path !== result?.folder.path);

  const row = (to: string, name: string, icon: "folder" | "up" = "folder", repository = false) => (
    <Button key={to} action={() => (typed.value = inside(to))}>
      <Icon name={icon} />
      <span class="name">{name}</span>
      {repository && <span class="tag">git</span>}
    </Button>
  );

  function choose() {
    if (folder) onChoose(folder);
    onClose();
  }

  const footer = (
    <Button class="primary" disabled={!folder} action={choose}>
      {folder ? `Use ${folder.name}` : "Use this folder"}
    </Button>
  );
  return (
    <Panel title={host ? `Choose a folder on ${host}` : "Choose a folder"} onClose={onClose} footer={footer}>
      <div class="browser">
        <div class="group">
          <Line label="Path" value={typed.value} onText={(text) => (typed.value = text)} />
        </div>
        <Pending answer={answer} />
        <div class="group">
          {result?.parent && row(result.parent, "Up one folder", "up")}
          {result?.folders.map(({ path, name, repository }) =>
            row(path, name, "folder", repository && !result.folder.repository),
          )}
        </div>
        {result?.truncated && <p class="hint">There are more. Type the start of a name to narrow them.</p>}
        {prefix && result?.folders.length === 0 && <p class="hint">No folder here begins with “{prefix}”.</p>}
        <div class="group">{elsewhere.map(({ path }) => row(path, path))}</div>
      </div>
    </Panel>
  );
}
