// The page, from a dropped file to an export.
import path from "node:path";
import { root } from "../build/shell.mjs";

/** Each step's name, the control that starts it, and what shows when it is done. */
const STEPS = [
  ["read the file", null, "[aria-label='What the model reads'] .text"],
  ["Vocabulary", "Vocabulary", ".words .check"],
  ["Train screen", "Train", "form"],
  ["train, to the cards", "form", "article .words button"],
  ["Map", "Map", "figure svg circle"],
  ["Cards", "Cards", "article .words button"],
  ["Documents", "Documents", "article mark"],
  ["Compare", "Compare", "figure svg"],
  ["Export", "Export", "[aria-label=Model]"],
  ["Topics", "Topics", "article .words button"],
];

/** Runs in the page, since Playwright's own queries would block it and spoil the timing. */
async function timeStep([control, readySelector]) {
  const taskDurations = [0];
  const observer = new PerformanceObserver((tasks) =>
    taskDurations.push(...tasks.getEntries().map(({ duration }) => duration)),
  );
  observer.observe({ type: "longtask" });
  const controls = [...document.querySelectorAll("a, button, label, summary")];
  const start = performance.now();
  if (control === "form") document.querySelector("form").requestSubmit();
  else if (control)
    controls.find(({ textContent }) => textContent.trim().startsWith(control)).click();
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(readySelector));
  const milliseconds = performance.now() - start;
  await new Promise((resolve) => setTimeout(resolve, 500));
  observer.disconnect();
  return `${milliseconds.toFixed(0)} (${Math.max(...taskDurations) || "under 50"})`;
}

export async function timePage(inputs, browser) {
  const columns = {};
  for (const [size, directory] of Object.entries(inputs)) {
    columns[size] = await browser.inTab("/site/", async (page) => {
      const timings = {};
      await page.getByText("Ready to work offline").waitFor();
      await page.getByLabel("Choose files").setInputFiles(path.join(root, directory, "a.jsonl"));
      for (const [name, ...stepArguments] of STEPS)
        timings[name] = await page.evaluate(timeStep, stepArguments);
      return timings;
    });
  }
  return columns;
}
