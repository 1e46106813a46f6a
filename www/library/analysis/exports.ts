// Runs in the worker. Writes the exports that need nothing from the user's rows.
import { importLazy } from "../engine/assets.js";
import type { Task } from "../engine/task.js";
import { checkOptionNames } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import {
  checkFlag,
  createOptionError,
  EFFECT_EXPORTS,
  EFFECT_OPTIONS,
  omitUndefined,
  ROW_EXPORTS,
  SHARED_EXPORT_OPTIONS,
} from "./checks.js";
import type { SampleQuery } from "./effect-queries.js";
import { createTrendQuery, TREND_OPTIONS } from "./trends.js";
import type { AnalysisExport, ExportOptions, RowExport } from "./types.js";

const LINES_PER_STEP = 1000;
const LANGUAGE_TABLE_OPTIONS = ["topics", "languages", "words", "relevance", "skipWords"];

export const CSV = "text/csv;charset=utf-8";
export const TEXT = "text/plain;charset=utf-8";

const LATEX = "application/x-tex;charset=utf-8";
const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

interface Format {
  type: string;
  options: string[];
  write(
    model: wasm.Model,
    options: ExportOptions,
    redaction: wasm.RedactionOptions,
    task: Task,
    query: SampleQuery | undefined,
  ): BlobPart[] | Promise<BlobPart[]>;
}

const formats: Record<Exclude<AnalysisExport, RowExport>, Format> = {
  "topics-csv": {
    type: CSV,
    options: ["words", "relevance", "learnedOnly"],
    write: (model, options, redaction) => model.topicsCsv({ words: 20, ...options }, redaction),
  },
  "words-csv": {
    type: CSV,
    options: ["words", "relevance", "learnedOnly", "language"],
    write: (model, options, redaction) => model.wordsCsv({ words: 50, ...options }, redaction),
  },
  "topic-words-csv": {
    type: CSV,
    options: ["language"],
    write: (model, { language }, redaction) => model.topicWordsCsv(language, redaction),
  },
  "languages-csv": {
    type: CSV,
    options: LANGUAGE_TABLE_OPTIONS,
    write: (model, options, redaction) => model.languagesCsv(options, redaction),
  },
  "languages-latex": {
    type: LATEX,
    options: LANGUAGE_TABLE_OPTIONS,
    write: (model, options, redaction) => model.languagesLatex(options, redaction),
  },
  "languages-docx": {
    type: DOCX,
    options: LANGUAGE_TABLE_OPTIONS,
    write: (model, options, redaction) => zipParts(model.languagesDocxParts(options, redaction)),
  },
  "effects-csv": createEffectFormat(CSV, (model, ...rest) => model.effectsCsv(...rest)),
  "effects-latex": createEffectFormat(LATEX, (model, ...rest) => model.effectsLatex(...rest)),
  "effects-docx": createEffectFormat(DOCX, (model, ...rest) =>
    zipParts(model.effectsDocxParts(...rest)),
  ),
  "trends-csv": {
    type: CSV,
    options: ["topic", ...TREND_OPTIONS],
    write(model, { topic, ...options }, redaction, _task, sample) {
      const { query, groupNames } = createTrendQuery(model, options, sample as SampleQuery);
      const topicIds = [topic ?? model.summary().topicIds].flat();
      return model.trendsCsv(query, groupNames, topicIds, redaction);
    },
  },
  ldavis: {
    type: "application/json",
    options: ["language"],
    write: (model, { language }, redaction) => model.ldavis(language, redaction),
  },
  "mallet-topic-keys": {
    type: TEXT,
    options: ["language"],
    write: (model, { language }, redaction) => model.malletTopicKeys(language, redaction),
  },
  "ldac-vocabulary": {
    type: TEXT,
    options: ["language"],
    write: (model, { language }, redaction) => model.ldacVocabulary(language, redaction),
  },
  ldac: { type: TEXT, options: ["language", "passages"], write: writeLdac },
};

function createEffectFormat(
  type: string,
  write: (
    model: wasm.Model,
    ...rest: Parameters<wasm.Model["effectsCsv"]>
  ) => ReturnType<Format["write"]>,
): Format {
  return {
    type,
    options: ["topics", ...EFFECT_OPTIONS],
    write: (model, { topics }, redaction, _task, query) =>
      write(model, query as SampleQuery, topics ?? model.summary().topicIds, redaction),
  };
}

async function zipParts(parts: [string, string][]) {
  return [(await importLazy<typeof import("./archive.lazy.js")>("archive")).zipTexts(parts)];
}

/** `query` holds the variables of the formats that need some. */
export async function exportFile(
  task: Task,
  model: wasm.Model,
  name: string,
  options: ExportOptions,
  query?: SampleQuery,
): Promise<Blob> {
  if (
    model.documents() === 0 &&
    [...ROW_EXPORTS, ...EFFECT_EXPORTS, "ldac", "trends-csv"].includes(name)
  ) {
    throw createOptionError("format", `"${name}" needs documents, and a loaded model holds none`);
  }
  if (!Object.hasOwn(formats, name)) {
    const known = [...Object.keys(formats), ...ROW_EXPORTS];
    throw createOptionError("format", `"${name}" is not one of ${known.join(", ")}`);
  }
  const format = formats[name as keyof typeof formats];
  checkOptionNames(omitUndefined(options), [...format.options, ...SHARED_EXPORT_OPTIONS]);
  const { withoutWords, keepRareWords, ...formatOptions } = omitUndefined(options);
  const parts = await format.write(
    model,
    formatOptions,
    { withoutWords, keepRareWords },
    task,
    query,
  );
  return new Blob(parts, { type: format.type });
}

async function writeLdac(
  model: wasm.Model,
  { language, passages }: ExportOptions,
  redaction: wasm.RedactionOptions,
  task: Task,
) {
  const [parts, byPassage]: [Blob[], boolean] = [[], checkFlag("passages", passages)];
  const rowCount = byPassage ? model.passageSpans().length / 3 : model.documents();
  const writer = model.createLdacWriter(language, redaction);
  try {
    for (let start = 0; start < rowCount; start += LINES_PER_STEP) {
      const end = Math.min(start + LINES_PER_STEP, rowCount);
      parts.push(new Blob(writer.write(start, end, byPassage)));
      await task.pause();
    }
    return parts;
  } finally {
    writer.free();
  }
}
