import {
  type Analysis,
  compareTopicCounts,
  createCorpus,
  loadAnalysis,
  loadModel,
  replayRecipe,
  startTraining,
  train,
} from "polytopic";
import { describe, expect, test } from "vitest";

const TOPICS = 6;
const WORDS_PER_TOPIC = 30;

function createRandom(seed: number) {
  let state = seed * 2654435761;
  const uniform = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}

type Random = ReturnType<typeof createRandom>;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const range = (length: number) => [...Array(length).keys()];

/** `drawWeights` gives a document's unnormalized shares. A fifth of the words fit any topic. */
function generateDocuments(count, length, seed, drawWeights: (random: Random, row) => number[]) {
  const random = createRandom(seed);
  return range(count).map((row) => {
    const weights = drawWeights(random, row);
    const shares = weights.map((weight) => weight / sum(weights));
    const drawToken = () => {
      let rest = random.uniform();
      const topic = shares.findIndex((share) => (rest -= share) <= 0);
      const prefix = random.uniform() < 0.2 ? "any" : `t${topic}`;
      return `${prefix}w${Math.floor(random.uniform() ** 2 * WORDS_PER_TOPIC)}`;
    };
    const meta: Record<string, unknown> = { arm: row % 2 ? "treated" : "control", year: row % 37 };
    return { tokens: range(length).map(drawToken), meta, shares };
  });
}

/** Dirichlet(½, …, ½), as squared normals. */
const drawIndependent = (random: Random) => range(TOPICS).map(() => random.normal() ** 2);

/** The treated have far more of the first three topics. */
const drawByArm = (random: Random, row: number) =>
  drawIndependent(random).map((weight, topic) => weight * (topic < 3 === (row % 2 === 1) ? 9 : 1));

/** Logistic-normal, in which topics 0 and 1 go together, and so do 2 and 3. */
function drawCorrelated(random: Random) {
  const factors = range(TOPICS).map(random.normal);
  const getFactor = (topic: number) => factors[topic < 4 ? topic >> 1 : topic];
  return range(TOPICS).map((topic) => Math.exp(1.4 * getFactor(topic) + 0.7 * random.normal()));
}

/** The column of each planted topic. */
async function findColumns(analysis: Analysis) {
  const topics = await analysis.topics({ words: 5 });
  return range(TOPICS).map((topic) =>
    topics.findIndex(({ words }) => words.some(({ word }) => word === `t${topic}w0`)),
  );
}

function correlate(documents, left: number, right: number) {
  const [x, y] = [left, right].map((topic) => {
    const values = documents.map(({ shares }) => shares[topic]);
    const mean = sum(values) / values.length;
    return values.map((value) => value - mean);
  });
  const dot = (a, b) => sum(a.map((value, index) => value * b[index]));
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

const SURVEY = generateDocuments(1500, 10, 1, drawByArm);
const NEW_ANSWERS = generateDocuments(1500, 4, 2, drawByArm);
const OPTIONS = { topics: TOPICS, prevalence: "arm + s(year, 3)" };
const corpus = await createCorpus(SURVEY);
const analysis = await train(corpus, OPTIONS);

async function inferPrior(model, meta) {
  return [...(await model.infer([{ tokens: [], meta }])).values];
}

async function expectArmsToDiffer(model: Analysis) {
  const columns = (await findColumns(model)).slice(0, 3);
  const sumShares = async (arm: string) => {
    const prior = await inferPrior(model, { arm, year: 10 });
    return sum(columns.map((column) => prior[column]));
  };
  expect(await sumShares("treated")).toBeGreaterThan(0.7);
  expect(await sumShares("control")).toBeLessThan(0.3);
}

describe("prevalence", () => {
  test.each([
    {},
    { method: "mean-field" },
    { starts: 2 },
    { correlated: true },
    { learnAlpha: "symmetric" },
    { seedWords: [{ label: "first", words: ["t0w0", "t0w1"] }] },
  ] as const)("learns each group's prior with %j", async (options) => {
    await expectArmsToDiffer(await train(corpus, { ...OPTIONS, ...options } as never));
  });

  test("predicts held-out words better than a shared prior", async () => {
    const plain = await train(corpus, { topics: TOPICS });
    const [own, shared] = await Promise.all([analysis, plain].map((it) => it.heldOut(NEW_ANSWERS)));
    expect(own.perplexity).toBeLessThan(0.96 * shared.perplexity);
  });

  test("chooses and compares numbers of topics", async () => {
    const automatic = await train(corpus, { prevalence: "arm", topics: "auto" });
    expect(Math.abs(automatic.summary.topics - TOPICS)).toBeLessThanOrEqual(1);
    const scores = await compareTopicCounts(corpus, { prevalence: "arm", counts: [2, TOPICS] });
    expect(scores.map(({ suggested }) => suggested)).toEqual([false, true]);
  });

  test("shifts the prior that embeddings give", async () => {
    const embedded = SURVEY.map((it) => ({ ...it, embedding: it.shares.map(Math.sqrt) }));
    const result = await train(await createCorpus(embedded), { ...OPTIONS, correlated: true });
    expect(new Set(await findColumns(result)).size).toBe(TOPICS);
    expect((await result.infer(embedded)).values).toEqual((await result.documentTopics()).values);
    const loaded = await loadModel(await result.save());
    expect(await loaded.heldOut(embedded)).toEqual(await result.heldOut(embedded));
    const otherArm = { ...embedded[0], meta: { arm: "treated", year: 0 } };
    const { values } = await result.infer([embedded[0], otherArm]);
    expect(values.slice(0, TOPICS)).not.toEqual(values.slice(TOPICS));
  });

  test("gives the same rows in inference, and in any order of the documents", async () => {
    const copies = SURVEY.slice(0, 50).map(({ tokens }, row) => ({ ...SURVEY[row + 1], tokens }));
    const documents = [...SURVEY, ...copies];
    const options = { ...OPTIONS, prevalence: "arm * year", correlated: true };
    const forward = await train(await createCorpus(documents), options);
    const backward = await train(await createCorpus(documents.toReversed()), options);
    expect((await backward.infer(documents)).values).toEqual(
      (await forward.documentTopics()).values,
    );
  });

  test("gives a document with a missing value the mean prior, and counts it", async () => {
    const documents = SURVEY.map((it, row) => (row < 7 ? { ...it, meta: { year: 1 } } : it));
    const result = await train(await createCorpus(documents), OPTIONS);
    expect(result.summary.prevalence).toEqual({
      formula: OPTIONS.prevalence,
      documentsWithMeanPrior: 7,
      missing: [{ variable: "arm", count: 7 }],
    });
    const { alpha } = result.summary;
    const prior = await inferPrior(result, undefined);
    prior.forEach((share, topic) => expect(share).toBeCloseTo(alpha[topic] / sum(alpha), 5));
    const firstShares = (await findColumns(result)).slice(0, 3).map((column) => prior[column]);
    expect(sum(firstShares)).toBeCloseTo(0.5, 1);
    expect((await result.infer(documents.slice(0, 10))).documentsWithMeanPrior).toBe(7);
  });

  test("names a mistyped variable and an unknown level", async () => {
    await expect(train(corpus, { prevalence: "yaer" })).rejects.toThrow("did you mean `year`?");
    await expect(train(corpus, { prevalence: "arm +" })).rejects.toThrow("at the end");
    await expect(train(corpus, { prevalence: 3 as never })).rejects.toThrow("`prevalence`");
    await expect(inferPrior(analysis, { arm: "placebo", year: 1 })).rejects.toThrow('"placebo"');
  });

  test("survives refining, saving, a stop and a replay", async () => {
    const added = SURVEY.slice(0, 60).map((it, row) =>
      row < 4 ? { ...it, meta: { arm: "placebo", year: 50 } } : it,
    );
    const training = await startTraining(corpus, { ...OPTIONS, correlated: true });
    const stopped = await training.stop();
    expect((await stopped.documentTopics()).values).toEqual((await stopped.infer(SURVEY)).values);
    const reopened = await loadAnalysis(await (await training.resume()).saveAnalysis());
    const extended = await reopened.refine({ addDocuments: added });
    expect(extended.summary.prevalence?.documentsWithMeanPrior).toBe(4);
    const refitted = await (await extended.refine({ refit: true })).checkStability({ starts: 2 });
    await expectArmsToDiffer(refitted);
    const merged = await refitted.refine({ merge: [[0, 1]], removeWords: ["anyw0"] });
    const recipe = await merged.getRecipe();
    expect(JSON.stringify(recipe)).not.toContain("treated");
    const replayed = await replayRecipe(recipe, [...SURVEY, ...added]);
    expect(Buffer.compare(await replayed.saveAnalysis(), await merged.saveAnalysis())).toBe(0);
    const loaded = await loadModel(await merged.save());
    expect((await loaded.infer(NEW_ANSWERS)).values).toEqual(
      (await merged.infer(NEW_ANSWERS)).values,
    );
  });

  test("a model file names no rare or excluded level", async () => {
    const documents = SURVEY.map((it, row) => (row < 3 ? { ...it, meta: { arm: "Quixote" } } : it));
    const result = await train(await createCorpus(documents), { ...OPTIONS, prevalence: "arm" });
    const readFile = async (options) => Buffer.from(await result.save(options)).toString("latin1");
    expect(await readFile({ keepRareWords: true })).toContain("Quixote");
    expect(await readFile({})).not.toContain("Quixote");
    expect(await readFile({ withoutWords: ["Control"] })).not.toContain("control");
    const loaded = await loadModel(await result.save());
    expect(await inferPrior(loaded, { arm: "Quixote" })).toEqual(await inferPrior(loaded, {}));
    expect(await inferPrior(loaded, { arm: "treated" })).toEqual(
      await inferPrior(result, { arm: "treated" }),
    );
    const withoutFormula = await loadModel(await result.save({ withoutWords: ["arm"] }));
    expect(withoutFormula.summary.prevalence).toBeUndefined();
  });
});

describe("topic correlations", () => {
  test.each([
    // Correlated topics absorb some of each other's words, which lowers 0.4 by up to 0.11 here.
    ["correlated", true, drawCorrelated, 0.13],
    ["correlated", false, drawCorrelated, 0.13],
    ["independent", true, drawIndependent, 0.05],
  ])(
    "match those of %s shares, with correlated: %s",
    async (_, correlated, drawWeights, maxError) => {
      const documents = generateDocuments(3000, 30, 3, drawWeights);
      const result = await train(await createCorpus(documents), { topics: TOPICS, correlated });
      const [{ values, rows, columns }, order] = [
        await result.getTopicCorrelations(),
        await findColumns(result),
      ];
      expect([rows, columns]).toEqual([TOPICS, TOPICS]);
      for (const [left, right] of range(TOPICS).flatMap((a) => range(TOPICS).map((b) => [a, b]))) {
        const error =
          values[order[left] * TOPICS + order[right]] - correlate(documents, left, right);
        expect(Math.abs(error), `topics ${left} and ${right}`).toBeLessThan(maxError);
      }
      expect(result.summary.correlationFactors !== undefined).toBe(correlated);
    },
  );

  test("a correlated prior predicts held-out words better", async () => {
    const documents = await createCorpus(generateDocuments(3000, 30, 4, drawCorrelated));
    const newDocuments = generateDocuments(3000, 8, 5, drawCorrelated);
    const score = async (correlated: boolean) =>
      (await (await train(documents, { topics: TOPICS, correlated })).heldOut(newDocuments))
        .perplexity;
    expect(await score(true)).toBeLessThan(await score(false));
  });

  test.each([1, 2])("are defined for %i topics", async (topics) => {
    const result = await train(corpus, { topics, prevalence: "arm", correlated: true });
    const { values } = await result.getTopicCorrelations();
    expect([...values].map(Math.round)).toEqual(topics === 1 ? [1] : [1, -1, -1, 1]);
  });
});
