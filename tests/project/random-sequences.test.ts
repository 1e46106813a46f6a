import fc from "fast-check";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { ACTIONS, Simulation } from "./simulation.js";

type ActionName = keyof typeof ACTIONS;

const actionNames = [
  ...Object.keys(ACTIONS),
  "label",
  "label",
  "label",
  "merge",
  "undo",
] as ActionName[];

const step = fc.record({
  action: fc.constantFrom(...actionNames),
  choice: fc.nat(7),
  // Which pending engine and store calls complete before the next action, or all of them.
  completions: fc.oneof(
    fc.constant("all" as const),
    fc.array(fc.nat(3), { maxLength: 8, size: "max" }),
  ),
  // A training is otherwise rarely still running when it is stopped.
  stopsAtOnce: fc.boolean(),
});

const FIRST_TRAINING = {
  action: "train",
  choice: 0,
  completions: "all",
  stopsAtOnce: true,
} as const;

test("no label is lost or moved, and no text crosses projects, in 2,000 random sequences", async () => {
  let labelCount = 0;
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 1, maxLength: 40, size: "max" }),
    async (steps) => {
      const simulation = new Simulation();
      simulation.switchProject(0);
      await simulation.tab.scheduler.completeAll();
      for (const { action, choice, completions, stopsAtOnce } of [FIRST_TRAINING, ...steps]) {
        await ACTIONS[action](simulation, choice);
        if (action === "train" && stopsAtOnce) ACTIONS.stop(simulation);
        const { scheduler } = simulation.tab;
        if (completions === "all") await scheduler.completeAll();
        else for (const index of completions) await scheduler.completeCall(index);
        await setImmediate();
        await simulation.checkInvariants();
      }
      await simulation.checkStoredProjects();
      labelCount += simulation.labelCount;
    },
  );
  await fc.assert(property, { numRuns: 2000, seed: 1 });
  expect(labelCount).toBeGreaterThan(4000);
});
