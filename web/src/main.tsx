import { render } from "preact";
import { App } from "./App";
import { connect } from "./api/connection";
import { Cell } from "./cell/Cell";
import { Embed } from "./window/Embed";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/window.css";
import "./styles/designer.css";
import "./styles/cell.css";
import "./styles/signals.css";

const Page = location.pathname.endsWith("/embed") ? Embed : document.body.dataset.page === "cell" ? Cell : App;
render(<Page />, document.body);
connect();
