import type { Analysis, Codes } from "polytopic";
import type { LoadedModel } from "../project/loaded-model.js";
import type { DocumentSource } from "../views/analysis-source.js";
import type { DocumentTable } from "../views/document-table.js";

/** Beyond this, names come from the vocabulary alone, since reading every text again is slow. */
const MAX_NAMING_CHARACTERS = 1_000_000;

const codesByModel = new WeakMap<LoadedModel, Promise<Codes>>();
const suggestionsByModel = new WeakMap<LoadedModel, Promise<(string | undefined)[]>>();

/** Computes the value for `model` once, unless that fails. */
function getCached<T>(
  cache: WeakMap<LoadedModel, Promise<T>>,
  model: LoadedModel,
  compute: (analysis: Analysis) => Promise<T>,
): Promise<T> {
  const result = cache.get(model) ?? compute(model.analysis as Analysis);
  cache.set(model, result);
  result.catch(() => cache.delete(model));
  return result;
}

export function createCodingQueries(
  loadedModel: LoadedModel,
  table: DocumentTable,
): Pick<DocumentSource, "getCodes" | "suggestLabels"> {
  return {
    getCodes: () => getCached(codesByModel, loadedModel, (analysis) => analysis.getCodes()),
    // A correction changes no topic's words, so the suggestions stay as they are.
    suggestLabels: () =>
      getCached(suggestionsByModel, loadedModel.uncorrected, async (analysis) => {
        const texts = table.getInputs(MAX_NAMING_CHARACTERS);
        return (await analysis.suggestLabels({ count: 1, texts })).map(({ labels }) => labels[0]);
      }),
  };
}
