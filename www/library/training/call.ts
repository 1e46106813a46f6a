import { remote } from "../engine/remote.js";
import { PolytopicError } from "../errors.js";
import { Corpus } from "../corpus/corpus.js";
import type * as commands from "./commands.js";

export const call = remote<typeof commands>("training");

export function getCorpusHandle(corpus: Corpus): Corpus["handle"] {
  if (corpus instanceof Corpus) return corpus.handle;
  throw new PolytopicError(
    "invalid-input",
    "expected a corpus as the first argument; await createCorpus or readCorpus to make one",
  );
}
