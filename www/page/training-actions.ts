import type { TrainingStatus } from "../project/project.js";
import type { Router } from "./router.svelte.js";
import type { Activity } from "./shell/activity.svelte.js";

/** Reports a training's failure, or opens its topics if the user is still on the Train screen. */
export async function followTraining(
  { activity, router }: { activity: Activity; router: Router },
  training: Promise<TrainingStatus | undefined>,
): Promise<void> {
  const status = await activity.reportFailure(training);
  if (status === "finished" && router.screen === "train") router.navigate("topics");
}
