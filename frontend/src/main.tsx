import { render } from "preact";
import "./styles/base.css";

render(<h1>Farpane</h1>, document.body);
navigator.serviceWorker?.register("/sw.js");
