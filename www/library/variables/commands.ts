import type { Task } from "../engine/task.js";
import * as wasm from "../generated/polytopic.js";

export function listFormulaVariables(_task: Task, formula: string) {
  return wasm.listFormulaVariables(formula);
}
