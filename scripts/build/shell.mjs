import { spawnSync } from "node:child_process";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");

/** Stops with one line for the user, and no stack trace. */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function spawn(program, args, options) {
  // npm and its packages' programs are batch files on Windows.
  const shell = process.platform === "win32";
  return spawnSync(program, args, { cwd: root, shell, ...options });
}

/** Runs a program in the project's root, and says whether it succeeded. */
export function attempt(program, args, env = {}) {
  return spawn(program, args, { stdio: "inherit", env: { ...process.env, ...env } }).status === 0;
}

export function run(program, args, env) {
  if (!attempt(program, args, env)) fail(`Failed: ${program} ${args.join(" ")}`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(program, ...args) {
  return captureOutput(program, args, {});
}

/** Like `output`, with the variables `env` added to the environment. */
export function captureOutput(program, args, env) {
  const options = { encoding: "utf8", maxBuffer: Infinity, env: { ...process.env, ...env } };
  const result = spawn(program, args, options);
  return result.status === 0 ? result.stdout.trim() : undefined;
}
