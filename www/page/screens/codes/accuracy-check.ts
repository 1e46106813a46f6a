// The check of a random sample. The review queue picks hard documents, so it has no part in this.
import { drawAccuracySample, estimateAccuracy } from "polytopic";
import { countCorrectedDocuments, hasChangedSinceCheck } from "../../../project/corrections.js";
import type { HistoryEntry } from "../../../project/history.js";
import type { Project } from "../../../project/project.js";

export const SAMPLE_SIZE = 50;

export async function startCheck(project: Project): Promise<void> {
  await project.runWithModel("sample", async ({ analysis }, entry) => {
    const codes = await analysis?.getCodes();
    // The seed differs after any answer, so a second sample is independent of the first.
    const correctedCount = countCorrectedDocuments(entry);
    const options = { count: SAMPLE_SIZE, randomSeed: correctedCount + 1 };
    const sample = codes && (await drawAccuracySample(codes, options));
    if (!sample || project.currentEntry?.id !== entry.id) return;
    if (sample.rows.length === 0) throw new Error("every document already has your own code");
    const operationCount = entry.operations.length;
    project.setAccuracyCheck({ sample, answers: [], operationCount, correctedCount });
  });
}

/** Returns undefined if there is no check, if it is complete, or if the topics have changed since. */
export function findUnansweredRow({ accuracyCheck, operations }: HistoryEntry): number | undefined {
  if (!accuracyCheck || hasChangedSinceCheck(operations, accuracyCheck)) return undefined;
  const answered = new Set(accuracyCheck.answers.map(({ document }) => document));
  return accuracyCheck.sample.rows.find(({ document }) => !answered.has(document))?.document;
}

/** Stores the answer at once, and then the estimate. Null withdraws the answer. */
export async function setAnswer(
  project: Project,
  document: number,
  topic: number[] | null,
): Promise<void> {
  const { accuracyCheck: previous, operations = [] } = project.currentEntry ?? {};
  if (!previous || hasChangedSinceCheck(operations, previous)) return;
  const others = previous.answers.filter((answer) => answer.document !== document);
  const check = { ...previous, answers: topic ? [...others, { document, topic }] : others };
  project.setAccuracyCheck(check);
  const estimate = await estimateAccuracy(check.sample, check.answers);
  if (project.currentEntry?.accuracyCheck === check)
    project.setAccuracyCheck({ ...check, estimate: estimate.checked > 0 ? estimate : undefined });
}
