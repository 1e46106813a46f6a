// Every feature of the library, once. It runs as it is in Node and in a browser.

const TOPICS = 50;
const FORMATS =
  "txt md csv json jsonl xlsx docx pdf html zip csv.gz mr-lda mallet ldac uci rtf odt epub tei " +
  "gutenberg ris ciw bib vtt srt whatsapp meta.json tweets.js mbox nexis factiva";
const EXPORTS = "documents-csv documents-xlsx ldavis mallet-doc-topics mallet-topic-keys ldac";

/** `read` gives the bytes of an input file. Returns `{ feature: "ms (peak MB)" }`. */
export async function timeFeatures(polytopic, read) {
  const { configure, createCorpus, loadModel, memoryUse, readTable, train } = polytopic;
  const timings = {};
  async function time(feature, run) {
    await memoryUse();
    const start = performance.now();
    const result = await run();
    const milliseconds = performance.now() - start;
    timings[feature] =
      `${milliseconds.toFixed(0)} (${((await memoryUse()).peak / 1e6).toFixed(0)})`;
    return result;
  }
  const timeAndDispose = async (feature, run) => (await time(feature, run)).dispose();
  const file = async (name) => new File([await read(name.replace(/\.gz$/, ".gzip"))], name);
  const json = async (name) => JSON.parse(await (await file(name)).text());

  await configure();
  for (const format of FORMATS.split(" ")) {
    const files = [await file(`a.${format}`)];
    if (["ldac", "uci"].includes(format)) files.push(await file("vocab.txt"));
    const options = ["mr-lda", "mallet"].includes(format) ? { format } : {};
    await time(`read ${format}`, () => readTable(files, options));
  }

  const [rows, sides] = [await json("a.json"), await json("aligned.json")];
  const texts = rows.map(({ text }) => text);
  const corpus = await time("text to corpus", () => createCorpus(texts));
  const aligned = await time("aligned text to corpus", () =>
    createCorpus(sides, { aligned: true }),
  );
  const seedWords = await polytopic.readDictionary(await polytopic.sampleFile("policy-areas"));
  const analysis = await time("train", () => train(corpus, { topics: TOPICS }));
  const variants = {
    "mean-field": { method: "mean-field" },
    "with seeds": { seedWords },
    "five starts": { starts: 5 },
    '"auto"': { topics: "auto" },
  };
  for (const [name, options] of Object.entries(variants)) {
    await timeAndDispose(`train, ${name}`, () => train(corpus, { topics: TOPICS, ...options }));
  }
  await timeAndDispose("train, three languages", () => train(aligned, { topics: TOPICS }));
  const addDocuments = texts.filter((_, row) => row % 10 === 0);
  await timeAndDispose("refine, a tenth added", () => analysis.refine({ addDocuments }));

  const [groups, years] = [rows.map(({ group }) => group), rows.map(({ year }) => year)];
  const meta = texts.map((_, row) => ({ group: groups[row], year: years[row] }));
  const views = {
    "infer all": () => analysis.infer(texts),
    topics: () => analysis.topics({ words: 30, relevance: 0.6 }),
    "both matrices": () => Promise.all([analysis.topicWords(), analysis.documentTopics()]),
    diagnostics: () => analysis.diagnostics(),
    "topic map": () => analysis.topicMap(),
    "top documents": () => analysis.examples(),
    "similar documents": () => analysis.similarDocuments(5),
    search: () => analysis.search("war and peace"),
    "tokens' topics": () => analysis.tokenTopics(texts[5]),
    trends: () => analysis.trends({ groups, years }),
    effects: () => analysis.estimateEffects({ formula: "group + s(year)", meta }),
  };
  for (const [name, view] of Object.entries(views)) await time(name, view);
  const saved = await time("save", () => analysis.save());
  await timeAndDispose("load", () => loadModel(saved));
  for (const format of EXPORTS.split(" "))
    await time(`export ${format}`, () => analysis.export(format));
  for (const held of [analysis, aligned, corpus]) held.dispose();
  return timings;
}
