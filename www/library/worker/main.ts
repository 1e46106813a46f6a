// The script of every worker of the main engine.
import * as analysis from "../analysis/commands.js";
import * as corpus from "../corpus/commands.js";
import { ensureMemoryFor } from "../engine/memory.js";
import type { Task } from "../engine/task.js";
import * as bindings from "../generated/polytopic.js";
import * as readers from "../readers/commands.js";
import * as recipe from "../recipe/commands.js";
import * as training from "../training/commands.js";
import * as variables from "../variables/commands.js";
import { prepareCommand } from "./query-module.js";
import { serveMessages } from "./serve.js";

const drills = { crash: (_task: Task, outOfMemory: boolean) => bindings.crashPool(outOfMemory) };

serveMessages({
  bindings,
  areas: { variables, readers, corpus, analysis, training, recipe, drills },
  checkArguments: ensureMemoryFor,
  prepareCommand,
});
