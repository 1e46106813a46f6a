export type {
  CorpusOptions,
  CorpusSettings,
  CorpusSummary,
  LanguageSummary,
  Token,
  WordForm,
  WordGroup,
} from "../generated/polytopic.js";
export { Corpus, createCorpus, knownLanguages, stopWords, tokenize } from "./corpus.js";
export { readCorpus } from "./read-corpus.js";
export type * from "./types.js";
