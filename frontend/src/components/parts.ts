// What `later` loads. It is one chunk: many small ones would split the first load into as many requests.
export { AddPanel } from "./composer/AddPanel";
export { Dictation } from "./composer/Dictation";
export { Picker } from "./composer/Picker";
export { ConsentPanel } from "./connector/ConsentPanel";
export { ConversationPage } from "./history/ConversationPage";
export { HistoryPage } from "./history/HistoryPage";
export { Resume } from "./history/Resume";
export { Diagram } from "./reading/Diagram";
export { Run } from "./reading/Run";
export { ChangesPage } from "./review/ChangesPage";
export { DiffPage } from "./review/DiffPage";
export { FilePage } from "./review/FilePage";
export { ControlsPanel } from "./session/ControlsPanel";
export { SettingsPage } from "./settings/SettingsPage";
export { StartPage } from "./start/StartPage";
