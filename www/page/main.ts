import { mount } from "svelte";
import App from "./App.svelte";
import { installServiceWorker } from "./offline/install.svelte.js";
import "../components/style/base.css";
import "../components/style/controls.css";
import "../components/style/layout.css";

if (await installServiceWorker()) mount(App, { target: document.body });
