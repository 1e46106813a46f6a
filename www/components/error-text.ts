// Rewords the library's messages, which name options and methods, for the page's controls.

/** The label of the control for each option. */
const OPTION_LABELS = new Map(
  Object.entries({
    alpha: "α",
    eta: "η",
    extraStopWords: "Remove these words too",
    keepPhrases: "Always join these phrases",
    keepWords: "Always keep these words",
    maxDocumentShare: "Largest share of documents",
    maxPasses: "Most passes",
    maxWords: "Largest vocabulary",
    minDocuments: "Fewest documents for a word",
    minLength: "Fewest letters",
    passageWords: "Words in a passage",
    randomSeed: "Random seed",
    removeWords: "Remove words",
    seedStrength: "Seed strength",
    seedWords: "Seeds",
    starts: "Starts",
    topics: "Number of topics",
    wordGroups: "Count as one word",
  }),
);

const getLabel = (option: string) => `“${OPTION_LABELS.get(option) ?? option}”`;

const REWRITES: [RegExp, string][] = [
  [/ \(dateOrder\)/g, " under the table"],
  [/with the options stopWords, numbers and minLength/, "under Preparation"],
  [/ \(minDocuments\); lower that minimum/, "; lower minDocuments under Preparation,"],
  [
    /^(?:.*?: )?(?:the engine ran )?out of memory.*/is,
    "this tab ran out of memory; close other projects, or use fewer documents, words or topics",
  ],
  [/invalid option `columns\.\w+`: /, ""],
  [/a `language` column/, "a column with the role Language"],
  [/; use an `id` from topics\(\)/, ""],
  [/, such as "windows-1252",/, ","],
  [/or choose another format/, "or choose another format under “Read as”"],
];

export function rewordForPage(message: string): string {
  return REWRITES.reduce(
    (text, [pattern, replacement]) => text.replace(pattern, replacement),
    message,
  )
    .replace(/invalid option `(\w+)`: expected/, (_, name: string) => `${getLabel(name)} must be`)
    .replace(/(?<=must be .*), but got/, ", not")
    .replace(/(?:the option )?`(\w+)`/g, (_, name: string) => getLabel(name))
    .replace(
      /(?:the option )?(?<![\w"“./-])([a-z]+[A-Z]\w+)(?![\w"”/-]|\.\w)/g,
      (match, name: string) => (OPTION_LABELS.has(name) ? getLabel(name) : match),
    );
}
