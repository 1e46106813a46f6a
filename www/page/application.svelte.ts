import { configure } from "polytopic";
import { createContext } from "svelte";
import { downloadFile, toFileName } from "../components/files.js";
import { ProjectManager } from "../project/project-manager.js";
import { createBrowserEnvironment } from "./browser-environment.js";
import { prepareForOffline } from "./offline/install.svelte.js";
import { ProjectImporter } from "./project-importer.svelte.js";
import { createReactiveRecord } from "./reactive-record.js";
import { Router } from "./router.svelte.js";
import { Session } from "./session.svelte.js";
import { Activity } from "./shell/activity.svelte.js";

/** The services of one tab. The user's work is in the manager's open project. */
export class Application {
  session = $state.raw<Session>();
  engineInfo = $state.raw({ threads: 0, isolated: false });
  /** True once the project from before a reload, if any, is open. */
  isReady = $state(false);

  readonly #environment = createBrowserEnvironment();
  readonly manager = new ProjectManager(this.#environment);
  readonly storage = createReactiveRecord(this.manager, () => this.manager.state);
  readonly activity = new Activity(() => this.session?.project.recover());
  readonly router = new Router((topicId) => {
    if (this.session) this.session.view.topicId = topicId;
  });
  readonly importer = new ProjectImporter(this, this.#environment.engine);

  async start(): Promise<void> {
    const { manager, activity } = this;
    manager.subscribe(() => {
      const { project } = manager.state;
      if (project !== this.session?.project) this.session = project && new Session(project);
    });
    addEventListener("storage", () => manager.syncConsent());
    const engineStarted = configure().then(
      (info) => (this.engineInfo = info),
      (error) => activity.reportError(error),
    );
    await activity.runTask("Opening your work", () => manager.restoreSession());
    this.isReady = true;
    await engineStarted;
    prepareForOffline();
  }

  async saveProjectFile(): Promise<void> {
    await this.activity.runTask("Writing the project", () =>
      this.manager.exportProjectFile((file, name) =>
        downloadFile(`${toFileName(name)}.polytopic`, file),
      ),
    );
  }
}

export const [getApplication, setApplication] = createContext<Application>();
