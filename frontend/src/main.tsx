import { render } from "preact";
import { followViewport } from "./browser/viewport";
import { App } from "./components/App";
import { stayConnected } from "./connection/link";
import { followMessages } from "./stores/outbox";
import { pairFromAddress } from "./stores/pairing";
import { followSessions } from "./stores/sessions";
import "./styles/index.css";

followSessions();
followMessages();
if (visualViewport) followViewport(visualViewport);
render(<App />, document.body);

pairFromAddress().then(stayConnected);
addEventListener("hashchange", pairFromAddress);
// Browsers offer service workers only on https and localhost.
navigator.serviceWorker?.register("/sw.js");
