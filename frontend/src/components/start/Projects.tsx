import { useSignal } from "@preact/signals";
import { call } from "../../connection/link";
import type { Folder, StartOptions } from "../../wire";
import { Button } from "../Button";
import { Icon } from "../Icon";
import { Path } from "../Path";
import { FolderPanel } from "./FolderPanel";

const RECENT_SHOWN = 4;

interface Props {
  host: string | null;
  options: StartOptions;
  chosen: Folder | undefined;
  onChoose(folder: Folder): void;
  onPinned(): Promise<void>;
}

export function Projects({ host, options: { pinned, recent, roots }, chosen, onChoose, onPinned }: Props) {
  const browsing = useSignal(false);
  const showAll = useSignal(false);
  const listed = [...pinned, ...(showAll.value ? recent : recent.slice(0, RECENT_SHOWN))];
  const folders = !chosen || listed.some(({ path }) => path === chosen.path) ? listed : [chosen, ...listed];

  return (
    <>
      <div class="group">
        {folders.map((folder) => {
          const isPinned = pinned.includes(folder);
          return (
            <div key={folder.path} class="split">
              <Button aria-pressed={folder.path === chosen?.path} action={() => onChoose(folder)}>
                <Icon name="check" />
                <span class="name">
                  {folder.name} <Path path={folder.path} />
                </span>
              </Button>
              <Button
                icon="star"
                label={`Pin ${folder.name}`}
                aria-pressed={isPinned}
                action={() =>
                  call("project.pin", { host, path: folder.path, pinned: !isPinned }).then(onPinned)
                }
              />
            </div>
          );
        })}
        {!showAll.value && recent.length > RECENT_SHOWN && (
          <Button class="link" action={() => (showAll.value = true)}>
            <Icon name="down" />
            More projects
          </Button>
        )}
        <Button class="link" action={() => (browsing.value = true)}>
          <Icon name="folder" />
          Browse…
        </Button>
      </div>
      {browsing.value && (
        <FolderPanel host={host} roots={roots} onChoose={onChoose} onClose={() => (browsing.value = false)} />
      )}
    </>
  );
}
