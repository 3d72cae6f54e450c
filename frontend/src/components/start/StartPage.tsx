import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { goAcross, LIST_PATH, sessionPath } from "../../browser/route";
import { absent, hosts } from "../../connection/hosts";
import { online } from "../../connection/link";
import { change, firstMessage, plan, start } from "../../stores/starting";
import type { Folder, StartOptions } from "../../wire";
import { useAnswer } from "../answer";
import { Button } from "../Button";
import { Microphone } from "../composer/Microphone";
import { Choice, Line, Pending, Switch } from "../Fields";
import { Absence, machineName } from "../Machine";
import { Refused } from "../Notices";
import { PageHeader } from "../PageHeader";
import { splitPath } from "../Path";
import { TextArea } from "../TextArea";
import { Projects } from "./Projects";

export function StartPage({ cwd, host: linked }: { cwd: string | null; host: string | null }) {
  useLayoutEffect(() => {
    // Only the server knows whether it is a repository, and will say so if it is not.
    const folder = cwd ? { path: cwd, name: splitPath(cwd)[1], repository: true } : undefined;
    if (cwd || linked) change({ host: linked, folder });
  }, [cwd, linked]);
  const host = plan.value.host ?? null;
  // One that has been removed stays on offer while it is chosen: its folder must not pass to another.
  const machines = [...new Set([null, ...hosts.value.map(({ name }) => name), host])];
  return (
    <div class="page start">
      <PageHeader up={LIST_PATH} title="New session" />
      {machines.length > 1 && (
        <Choice
          label="Machine"
          options={machines.map((value) => ({ value, label: machineName(value) }))}
          value={host}
          onChange={(host) => change({ host, folder: undefined })}
        />
      )}
      <Absence host={host} />
      <FormFor key={host} host={host} />
    </div>
  );
}

function FormFor({ host }: { host: string | null }) {
  const answer = useAnswer("start.options", { host });
  if (!answer.result) return absent(host) ? null : <Pending answer={answer} />;
  return <Form host={host} options={answer.result} onPinned={answer.askAgain} />;
}

interface FormProps {
  host: string | null;
  options: StartOptions;
  onPinned(): Promise<void>;
}

function Form({ host, options, onPinned }: FormProps) {
  const refusal = useSignal<string | null>(null);
  const busy = useSignal(false);
  const { branch } = plan.value;
  const folder: Folder | undefined = plan.value.folder ?? options.recent[0] ?? options.pinned[0];
  const inWorktree = branch !== null && folder?.repository;

  const launchers = [
    ...options.agents.map(({ name, label }) => ({ value: name, label, agent: name, profile: null })),
    ...options.profiles.map(({ name, agent }) => ({
      value: `profile ${name}`,
      label: name,
      agent,
      profile: name,
    })),
  ];
  const launcher = launchers.find(({ value }) => value === plan.value.launcher) ?? launchers[0];
  const backends = options.backends.filter(({ state }) => state !== "missing");
  const backend =
    backends.find(({ name }) => name === plan.value.backend) ??
    backends.find(({ state }) => state === "online") ??
    backends[0];
  const ready =
    online.value && !absent(host) && folder && launcher && !(inWorktree && !branch.trim()) && !busy.value;

  async function submit() {
    if (!ready) return;
    const { agent, profile } = launcher;
    const worktree = inWorktree ? branch.trim() : null;
    refusal.value = null;
    busy.value = true;
    await start({ host, cwd: folder.path, agent, profile, backend: backend?.name, worktree }).then(
      (session) => goAcross(sessionPath(session.id)),
      (error) => (refusal.value = error.message),
    );
    busy.value = false;
  }

  return (
    <>
      <div class="scroll form">
        <h2>Project</h2>
        <Projects
          host={host}
          options={options}
          chosen={folder}
          onChoose={(folder) => change({ folder })}
          onPinned={onPinned}
        />
        {folder?.repository && (
          <div class="group apart">
            <Switch
              label="In a new git worktree"
              on={branch !== null}
              onChange={(on) => change({ branch: on ? "" : null })}
            />
            {branch !== null && (
              <Line label="Branch name" value={branch} onText={(branch) => change({ branch })} />
            )}
          </div>
        )}
        <h2>Agent</h2>
        <Choice
          label="Agent"
          options={launchers}
          value={launcher?.value}
          onChange={(launcher) => change({ launcher })}
        />
        {backends.length > 1 && (
          <>
            <h2>Run in</h2>
            <Choice
              label="Run in"
              options={backends.map(({ name }) => ({ value: name, label: name }))}
              value={backend?.name}
              onChange={(backend) => change({ backend })}
            />
          </>
        )}
      </div>
      <footer>
        <Refused text={refusal.value} />
        <div class="composer">
          <TextArea
            text={firstMessage}
            label="First message"
            placeholder="First message (optional)"
            onSubmit={submit}
          >
            <Microphone text={firstMessage} />
          </TextArea>
        </div>
        <Button class="primary" disabled={!ready} action={submit}>
          {busy.value ? "Starting…" : host ? `Start on ${host}` : "Start"}
        </Button>
      </footer>
    </>
  );
}
