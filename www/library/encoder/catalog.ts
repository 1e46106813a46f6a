// The built-in encoders' quantized weights. fetch-encoders.ts makes them, and checks these values.
import type { EncoderName } from "./types.js";

/** Some static hosts refuse files over 25 MB. */
export const MAX_PART_BYTES = 24_000_000;

export const BUILT_IN_ENCODERS: Readonly<Record<EncoderName, { bytes: number; crc32: string }>> = {
  english: { bytes: 23_703_040, crc32: "05fd0fac" },
  multilingual: { bytes: 81_426_187, crc32: "2bdb8018" },
};

export function isEncoderName(name: unknown): name is EncoderName {
  return typeof name === "string" && Object.hasOwn(BUILT_IN_ENCODERS, name);
}

/** The files that hold an encoder's weights. Their names change with their content. */
export function listWeightParts(name: EncoderName) {
  const { bytes, crc32 } = BUILT_IN_ENCODERS[name];
  return Array.from({ length: Math.ceil(bytes / MAX_PART_BYTES) }, (_, index) => ({
    fileName: `${name}-${crc32}-${index + 1}.bin`,
    start: index * MAX_PART_BYTES,
    byteCount: Math.min(MAX_PART_BYTES, bytes - index * MAX_PART_BYTES),
  }));
}
