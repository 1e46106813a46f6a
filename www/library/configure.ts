import { checkOptionNames, PolytopicError } from "./errors.js";
import { canShareMemory } from "./engine/host.js";
import { applySettings, getEngine, MAX_THREADS } from "./engine/instance.js";
import { warmUp } from "./training/warm-up.js";

export interface Configuration {
  /** How many threads do the work. The default is one for each core. */
  threads?: number;
  /** The address of a copy of the package's dist/ directory, if the files aren't beside this module. */
  assets?: string | URL;
  /** The most memory that the engine may take, from 64 to 4096 (the default). */
  memoryMegabytes?: number;
  /**
   * Whether to rehearse a small job, for about a third of a second, so that the first real one
   * runs optimised code. The default is true. Turn it off if a job follows at once.
   */
  warmUp?: boolean;
}

export interface EngineInfo {
  /** The threads in use: one in a page that isn't cross-origin isolated, whatever was asked. */
  threads: number;
  /** Whether this page or process may use more than one thread. */
  isolated: boolean;
  /** The memory limit, which is lower than asked where the device refused that much. */
  memoryMegabytes: number;
}

/**
 * Starts the engine, and resolves when every thread is ready. Calling it is optional. Omitted
 * settings keep their values. Changing one restarts the engine, and so rejects while any corpus,
 * model or call is alive.
 */
export async function configure(configuration: Configuration = {}): Promise<EngineInfo> {
  checkOptionNames(configuration, ["threads", "assets", "memoryMegabytes", "warmUp"]);
  checkRange("threads", configuration.threads, 1, MAX_THREADS);
  checkRange("memoryMegabytes", configuration.memoryMegabytes, 64, 4096);
  const isNewEngine = applySettings(configuration);
  const { started, settings } = getEngine();
  const memoryMegabytes = await started;
  // The warm-up can only fail as a real job would, and that job reports the cause.
  if (isNewEngine && configuration.warmUp !== false) await warmUp().catch(() => {});
  return { threads: settings.threads, isolated: canShareMemory, memoryMegabytes };
}

function checkRange(name: string, value: number | undefined, min: number, max: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) return;
  throw new PolytopicError(
    "invalid-option",
    `invalid option \`${name}\`: expected a whole number from ${min} to ${max}, but found ${String(value)}`,
  );
}
