import type { ComponentChildren } from "preact";
import { canVibrate, haptics } from "../../browser/haptics";
import { LIST_PATH } from "../../browser/route";
import { theme } from "../../browser/theme";
import { call } from "../../connection/link";
import { indexProgress } from "../../stores/searchIndex";
import { Button } from "../Button";
import { Choice, Switch } from "../Fields";
import { IndexNotice } from "../history/IndexNotice";
import { PageHeader } from "../PageHeader";
import { AuditTrail } from "./AuditTrail";
import { Devices } from "./Devices";
import { Machines } from "./Machines";
import { Notifications } from "./Notifications";
import { QuickActionList } from "./QuickActionList";
import { Uploads } from "./Uploads";

const THEMES: { value: typeof theme.value; label: string }[] = [
  { value: "system", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export function SettingsPage() {
  return (
    <div class="page">
      <PageHeader up={LIST_PATH} title="Settings" />
      <div class="scroll form">
        <Section title="Notifications">
          <Notifications />
        </Section>
        <Section title="Look and feel">
          <Choice
            label="Theme"
            options={THEMES}
            value={theme.value}
            onChange={(value) => (theme.value = value)}
          />
          {canVibrate && (
            <div class="group apart">
              <Switch label="Haptics" on={haptics.value} onChange={(on) => (haptics.value = on)} />
            </div>
          )}
        </Section>
        <Section title="Quick actions">
          <QuickActionList />
        </Section>
        <Section title="Devices">
          <Devices />
        </Section>
        <Section title="Machines">
          <Machines />
        </Section>
        <Section title="Audit trail">
          <AuditTrail />
        </Section>
        <Section title="Uploads">
          <Uploads />
        </Section>
        <Section title="Search">
          <SearchIndex />
        </Section>
      </div>
    </div>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function SearchIndex() {
  const index = indexProgress.value;
  return (
    <>
      <div class="group">
        <Button class="link" disabled={index?.building} action={() => call("index.rebuild", {})}>
          <span class="name">Rebuild the index</span>
          {index && !index.building && !index.problem && <span class="value">Up to date</span>}
        </Button>
      </div>
      <IndexNotice />
    </>
  );
}
