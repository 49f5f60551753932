import { render } from "preact";
import { App } from "./App";
import { connect } from "./api/connection";
import { Embed } from "./window/Embed";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/window.css";
import "./styles/designer.css";

render(location.pathname.endsWith("/embed") ? <Embed /> : <App />, document.body);
connect();
