import { render } from "preact";
import { followTheme } from "./browser/theme";
import { followViewport } from "./browser/viewport";
import { App } from "./components/App";
import { stayConnected } from "./connection/link";
import { followAttention } from "./stores/attention";
import { followComposerSettings } from "./stores/composerSettings";
import { followConsents } from "./stores/consents";
import { followNotifications } from "./stores/notifications";
import { followMessages } from "./stores/outbox";
import { pairFromAddress } from "./stores/pairing";
import { followPush } from "./stores/push";
import { followSessions } from "./stores/sessions";
import { followVersion } from "./stores/version";
import "./styles/index.css";

followTheme();
followSessions();
followMessages();
followAttention();
followPush();
followNotifications();
followVersion();
followComposerSettings();
followConsents();
if (visualViewport) followViewport(visualViewport);
render(<App />, document.body);

pairFromAddress().then(stayConnected);
addEventListener("hashchange", pairFromAddress);
// Browsers offer service workers only on https and localhost.
navigator.serviceWorker?.register("/sw.js");
