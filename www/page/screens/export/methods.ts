// A paragraph for a paper, from the recorded operations. It counts the user's word lists and never
// quotes them, since they often hold names.
import type { CorpusSettings, CorpusSummary, ModelSummary } from "polytopic";
import {
  formatCount,
  formatList,
  formatPercent,
  getLanguageName,
  pluralize,
} from "../../../components/format.js";
import type { HistoryEntry } from "../../../project/history.js";
import type { LoadedModel } from "../../../project/loaded-model.js";
import {
  hasChanges,
  type Operation,
  type TrainingOutcome,
  type TrainOperation,
} from "../../../project/operations.js";
import { describeRefinement } from "../operation-text.js";
import { describeCoding } from "./coding-methods.js";

type Clause = string | false | undefined;
type Fit = NonNullable<TrainingOutcome["fit"]>;

const METHOD_DESCRIPTIONS = {
  collapsed:
    "a sampled, sparse variant of zero-order collapsed variational Bayes (CVB0; Asuncion et al. 2009), " +
    "with anchor initialization, discounted counts, momentum and split-merge moves",
  "mean-field":
    "mean-field variational Bayes (Zhai et al. 2012), initialized by collapsed variational passes",
};
const ALPHA_DESCRIPTIONS = {
  asymmetric: "learned for each topic",
  symmetric: "learned as one value",
  fixed: "fixed",
};
const ENCODER_MODELS: Record<string, string> = {
  english: "all-MiniLM-L6-v2",
  multilingual: "paraphrase-multilingual-MiniLM-L12-v2",
};
const DICTIONARY_SEGMENTED_LANGUAGES = /^(zh|ja|th|lo|km|my)\b/;
const LOGOGRAPHIC_LANGUAGES = /^(zh|ja|ko)\b/;

const compactClauses = (clauses: Clause[]) =>
  clauses.filter((clause): clause is string => !!clause);
const joinSentences = (clauses: Clause[]) => compactClauses(clauses).join(" ");
const formatPrior = (value: number) => String(Number(value.toPrecision(3)));

/** The second argument is the entry's model. `redact` is applied to the seed categories' labels, and to a formula. */
export function writeMethodsParagraph(
  entry: HistoryEntry,
  { model: { summary }, topics }: LoadedModel,
  redact: (text: string) => string,
): string {
  const { operations, heldOutScore } = entry;
  const [training] = operations;
  if (training?.type !== "train") return describeModelFile(summary, redact);
  const { topicCount, fit } =
    operations.findLast((operation) => "outcome" in operation)?.outcome ?? training.outcome;
  // The model's own record describes the training until a refinement overwrites it.
  const knownFit = fit ?? (summary.training.refinements === 0 ? getFit(summary) : undefined);
  return joinSentences([
    describeCorpus(training.corpusSummary, training.corpusSettings),
    describePreparation(training.corpusSummary, training.corpusSettings),
    describeTraining(training, topicCount, knownFit),
    describeEmbeddings(summary),
    describeStructure(summary, redact),
    knownFit && describeFit(knownFit, summary),
    describeSeeds(training, redact),
    describeRefinements(operations, topicCount),
    describeCoding(entry),
    topics[0]?.stability !== undefined && describeStability(training, operations),
    heldOutScore &&
      `On ${pluralize(heldOutScore.documentCount, "held-out document")}, the perplexity of document completion was ${formatCount(heldOutScore.perplexity)}.`,
  ]);
}

function getFit({ training, alpha, eta }: ModelSummary): Fit {
  return { record: training, alpha, eta };
}

function getModelName(isPolylingual: boolean): string {
  return isPolylingual
    ? "polylingual latent Dirichlet allocation (Mimno et al. 2009)"
    : "latent Dirichlet allocation (Blei, Ng and Jordan 2003)";
}

function describeModelFile(summary: ModelSummary, redact: (text: string) => string): string {
  const { topics, languages, training } = summary;
  return joinSentences([
    `We used a Polytopic model of ${getModelName(summary.aligned && languages.length > 1)} with ${pluralize(topics, "topic")},`,
    `fitted by ${METHOD_DESCRIPTIONS[training.method]}, with random seed ${training.randomSeed}.`,
    describeEmbeddings(summary),
    describeStructure(summary, redact),
    training.refinements > 0
      ? `It was refined ${pluralize(training.refinements, "time")} afterwards.`
      : describeFit(getFit(summary), summary),
  ]);
}

function describeCorpus(corpus: CorpusSummary, { passageWords }: CorpusSettings): string {
  const languages = formatList(corpus.languages.map(getLanguageName));
  return joinSentences([
    `We modelled ${pluralize(corpus.documents, corpus.aligned ? "aligned document" : "document")}${languages && ` in ${languages}`},`,
    `with ${pluralize(corpus.tokens, "token")} of ${pluralize(corpus.words, "distinct word")} after preparation.`,
    corpus.emptyDocuments > 0 &&
      `${pluralize(corpus.emptyDocuments, "document")} had no word left.`,
    corpus.passages > corpus.documents &&
      `Long documents were cut into parts of about ${pluralize(passageWords, "word")}, giving ${pluralize(corpus.passages, "passage")}, whose shares were summed again by document.`,
  ]);
}

function describePreparation(corpus: CorpusSummary, settings: CorpusSettings): string {
  const countWords = (words: string[], noun: string) =>
    words.length > 0 && pluralize(words.length, noun);
  const steps = compactClauses([
    "split into words by the Unicode rules",
    settings.fold && "put in lower case",
    settings.stem && "stemmed with Snowball, in the languages that it covers",
  ]);
  // Projects of release 0.1.0 have neither of these settings.
  const { wordGroups = [], foundCompounds = 0 }: Partial<CorpusSettings> = settings;
  const unspacedLanguages = corpus.languages.filter((language) =>
    DICTIONARY_SEGMENTED_LANGUAGES.test(language),
  );
  const removed = compactClauses([
    settings.stopWords &&
      (settings.ownStopLists ? "the words of our own stop lists" : "function words"),
    countWords(settings.extraStopWords, "further word"),
    {
      none: "numbers",
      short: "numbers other than whole ones of three or four digits",
      all: undefined,
    }[settings.numbers],
    !settings.links && "links",
    settings.minLength > 1 &&
      `words of under ${settings.minLength} letters${corpus.languages.some((language) => LOGOGRAPHIC_LANGUAGES.test(language)) ? " (a Han or Hangul character counting as two)" : ""}`,
    settings.minDocuments > 1 && `words in fewer than ${settings.minDocuments} documents`,
    settings.minPassages > settings.minDocuments &&
      `words in fewer than ${settings.minPassages} passages`,
    settings.maxDocumentShare !== undefined
      ? `words in over ${formatPercent(settings.maxDocumentShare, 0)} of documents`
      : countWords(settings.commonWords, "boilerplate word"),
  ]);
  const retained = compactClauses([
    countWords(settings.keepWords, "word"),
    countWords(settings.keepPhrases, "phrase"),
  ]);
  return joinSentences([
    `Texts were ${formatList(steps)}.`,
    unspacedLanguages.length > 0 &&
      `Text in ${formatList(unspacedLanguages.map(getLanguageName))}, written without spaces, was split by the longest match in ICU's dictionaries.`,
    foundCompounds > 0 &&
      `We rejoined ${pluralize(foundCompounds, "frequent sequence")} of Han characters that the dictionary had cut, such as names, by their normalized pointwise mutual information.`,
    wordGroups.length > 0 &&
      `We defined ${pluralize(wordGroups.length, "group")} of word forms, each of which counted as one word.`,
    settings.foundPhrases > 0 &&
      `${pluralize(settings.foundPhrases, "common word pair")} counted as single words.`,
    removed.length > 0 && `We removed ${formatList(removed)}.`,
    retained.length > 0 && `We always kept ${formatList(retained)}.`,
    settings.maxWords !== undefined &&
      corpus.words >= settings.maxWords &&
      `The vocabulary was capped at ${formatCount(settings.maxWords)} words.`,
  ]);
}

function describeTraining(
  training: TrainOperation,
  topicCount: number,
  fit: Fit | undefined,
): string {
  const { settings, corpusSummary, release } = training;
  const startCount = fit?.record.starts ?? settings.starts ?? 1;
  const starts =
    startCount > 1 ? `the ${settings.combineStarts} of ${startCount} starts` : "one start";
  const modelName = getModelName(corpusSummary.aligned && corpusSummary.languages.length > 1);
  return (
    `We fitted ${modelName} with ${pluralize(topicCount, "topic")}${settings.automatic ? ", a number chosen by held-out perplexity," : ""} ` +
    `in Polytopic ${release}, by ${METHOD_DESCRIPTIONS[settings.method]}. ` +
    `We took ${starts}, with random seed ${fit?.record.randomSeed ?? settings.randomSeed ?? 1}.`
  );
}

function describeEmbeddings({ embeddings, languages }: ModelSummary): Clause {
  if (!embeddings) return undefined;
  const { encoder, columns, predictedRows } = embeddings;
  const model = encoder && ENCODER_MODELS[encoder];
  const source = model ? `sentence-transformers/${model}, with quantized weights` : encoder;
  return joinSentences([
    source
      ? `Each document was given an embedding of ${columns} numbers from the sentence encoder ${source}.`
      : `Each document came with an embedding of ${columns} numbers.`,
    source &&
      (predictedRows > 0
        ? `For ${pluralize(predictedRows, "document")}, it was not encoded but predicted from the words, by ridge regression on the encoded documents.`
        : "All were encoded, and none predicted."),
    "Embeddings were centred on the mean of their language. Each topic had a direction among them, " +
      "and a document's prior was a softmax of its similarities to these directions, added to a part that all documents shared.",
    languages.length > 1 && "Each topic had its own words in each language.",
  ]);
}

function describeStructure(
  { prevalence, correlationFactors }: ModelSummary,
  redact: (text: string) => string,
): string {
  return joinSentences([
    prevalence &&
      `A document's prior depended on its variables through the prevalence formula “${redact(prevalence.formula)}”, ` +
        "by a penalized Dirichlet-multinomial regression (after Mimno and McCallum 2008) with a constant total concentration.",
    !!prevalence?.documentsWithMeanPrior &&
      `${pluralize(prevalence.documentsWithMeanPrior, "document")} lacked a value, and had the mean prior.`,
    correlationFactors !== undefined &&
      (correlationFactors > 0
        ? `Topics were correlated: the logarithm of each passage's α had a normal component with ${pluralize(correlationFactors, "latent factor")}.`
        : "Topics were allowed to correlate, but the data supported no latent factor."),
  ]);
}

function describeFit({ record, alpha, eta }: Fit, summary: ModelSummary): string {
  const { embeddings, prevalence, correlationFactors } = summary;
  const part = embeddings
    ? "shared part of the "
    : prevalence || correlationFactors
      ? "baseline of the "
      : "";
  const [min, max] = [formatPrior(Math.min(...alpha)), formatPrior(Math.max(...alpha))];
  // It is NaN, or null after a round trip through JSON, if no pass was completed.
  const likelihood = Number.isFinite(record.logLikelihood)
    ? `, at a log likelihood of ${record.logLikelihood.toFixed(3)} per token`
    : "";
  return (
    `Training ${record.converged ? "converged" : "ended without converging"} after ${pluralize(record.passes, "pass", "passes")}${likelihood}. ` +
    `The ${part}document prior α was ${ALPHA_DESCRIPTIONS[embeddings ? "fixed" : record.learnAlpha]} (${min === max ? min : `${min} to ${max}`}), ` +
    `and the word prior η was ${record.learnEta ? "learned" : "fixed"} (${eta.map(formatPrior).join(", ")}).`
  );
}

function describeSeeds(
  { seededTopics = [], unsupportedCategories = [], settings }: TrainOperation,
  redact: (text: string) => string,
): string {
  const quote = (label: string) => `“${redact(label)}”`;
  const topics = seededTopics.map(
    ({ label, wordCount }) => `${quote(label)} (${pluralize(wordCount, "word")})`,
  );
  return joinSentences([
    topics.length > 0 &&
      `We seeded ${formatList(topics)}. Seed words, and words that co-occur with them, had a raised prior in their topic (strength ${settings.seedStrength ?? 1}), ` +
        "and no other word could give it more of its tokens than its co-occurrence with the seeds allowed.",
    unsupportedCategories.length > 0 &&
      `The corpus said too little about the seed ${unsupportedCategories.length > 1 ? "categories" : "category"} ${formatList(unsupportedCategories.map(quote))}, which got no topic.`,
  ]);
}

function describeRefinements(operations: Operation[], initialTopicCount: number): string {
  const refinements = operations.filter((operation) => operation.type === "refine");
  const steps = refinements.map((operation) => {
    return (
      describeRefinement(operation) +
      (hasChanges(operation) ? (operation.refit ? ", with a re-fit" : ", without a re-fit") : "")
    );
  });
  const topicCount = refinements.at(-1)?.topicCount ?? initialTopicCount;

  return joinSentences([
    steps.length > 0 && `The model was then refined by ${steps.join("; then by ")}.`,
    topicCount !== initialTopicCount && `The final model has ${pluralize(topicCount, "topic")}.`,
  ]);
}

function describeStability({ settings }: TrainOperation, operations: Operation[]): string {
  const isChecked = operations.some(({ type }) => type === "check-stability");
  const trainingRuns =
    settings.combineStarts === "best"
      ? "the other starts"
      : "fresh runs that had no part in the consensus";
  return `A topic's stability is its mean cosine with the matching topics of ${isChecked ? "runs from other random starts" : trainingRuns}.`;
}
