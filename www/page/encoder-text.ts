// What the page says of a sentence encoder's progress and failures.
import { formatDuration, formatPercent } from "../components/format.js";
import type { EncoderPool } from "../project/encoder-pool.js";

const REMEDY = "To train by words alone, untick “Find topics by meaning” under Train.";

/** By error code. The library's own messages address programmers. */
export const ENCODER_ERRORS: Record<string, string> = {
  "encoder-unavailable": `The sentence encoder couldn't be fetched: you are offline, or this site lacks its files. ${REMEDY}`,
  "encoder-damaged": `The sentence encoder arrived cut short or damaged. Try again. ${REMEDY}`,
};

export function describeEncoderProgress({
  loading,
  encoding,
}: EncoderPool["state"]): string | undefined {
  if (loading) return `Fetching the sentence encoder: ${formatPercent(loading.fraction, 0)}`;
  if (!encoding) return undefined;
  const { fraction, secondsLeft, isSample } = encoding;
  if (isSample) return `Reading a first few texts: ${formatPercent(fraction, 0)}`;
  const timeLeft = secondsLeft === undefined ? "" : `, about ${formatDuration(secondsLeft)} left`;
  return `Reading the texts: ${formatPercent(fraction, 0)}${timeLeft}`;
}
