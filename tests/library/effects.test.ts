import { strFromU8, unzipSync } from "fflate";
import { type Analysis, createCorpus, loadModel, train } from "polytopic";
import { beforeAll, describe, expect, test } from "vitest";
import { createRandom, generateSurvey, TRUE_EFFECT } from "../support/survey.js";

const SURVEY = generateSurvey(1);

async function fitSurvey(documents) {
  const analysis = await train(await createCorpus(documents), { topics: 3 });
  const topics = await analysis.topics();
  const findId = (letter) => topics.find(({ words }) => words[0].word.startsWith(letter)).id;
  return { analysis, ids: { a: findId("a"), b: findId("b"), c: findId("c") } };
}

const findEffect = (effects, topic, term) =>
  effects.find((effect) => effect.topic === topic && effect.term === term);
const changeMeta = (change) => SURVEY.map(({ meta }, row) => ({ ...meta, ...change(meta, row) }));

let analysis: Analysis;
let ids: Record<"a" | "b" | "c", number>;
beforeAll(async () => void ({ analysis, ids } = await fitSurvey(SURVEY)));

describe("intervals", () => {
  async function estimateMany(surveyOptions, effectOptions) {
    const results = [];
    for (let seed = 0; seed < 30; seed++) {
      const fit = await fitSurvey(generateSurvey(seed, surveyOptions));
      for (const [index, options] of effectOptions.entries()) {
        const effects = await fit.analysis.estimateEffects({ formula: "treated", ...options });
        (results[index] ??= []).push(findEffect(effects, fit.ids.a, "treated"));
      }
      fit.analysis.dispose();
    }
    return results;
  }
  const countCovering = (effects) =>
    effects.filter(({ low, high }) => low <= TRUE_EFFECT && TRUE_EFFECT <= high).length;

  test("hold a planted difference in short texts, at its full size", async () => {
    const [effects] = await estimateMany({}, [{}]);
    expect(countCovering(effects)).toBeGreaterThanOrEqual(26);
    const mean = effects.reduce((sum, { estimate }) => sum + estimate, 0) / effects.length;
    expect(Math.abs(mean / TRUE_EFFECT - 1)).toBeLessThan(0.15);
    expect(Math.max(...effects.map(({ low, high }) => high - low))).toBeLessThan(0.22);
  });

  test("hold it among a few speakers only when clustered", async () => {
    const [clustered, plain] = await estimateMany({ speakerCount: 10, size: 1500 }, [
      { cluster: "speaker" },
      {},
    ]);
    expect(countCovering(clustered)).toBeGreaterThanOrEqual(26);
    expect(countCovering(plain)).toBeLessThan(22);
    expect(clustered[0].degreesOfFreedom).toBeCloseTo(8, 2);
  });

  test("exclude 0 for 5% of random columns, just when p is below 0.05", async () => {
    const [random, effects] = [createRandom(2), []];
    for (let run = 0; run < 300; run++) {
      const meta = SURVEY.map(() => ({ x: random() < 0.3 }));
      const result = await analysis.estimateEffects({ formula: "x", meta });
      effects.push(...result.filter(({ term }) => term === "x"));
    }
    const significant = effects.filter(({ pValue }) => pValue < 0.05);
    expect(significant).toEqual(effects.filter(({ low, high }) => low > 0 || high < 0));
    expect(significant.length / effects.length).toBeGreaterThan(0.025);
    expect(significant.length / effects.length).toBeLessThan(0.075);
  });
});

describe("one estimator", () => {
  test("gives the effects, the predictions and the trends", async () => {
    const options = { cluster: "year", weights: SURVEY.map((_, row) => 1 + (row % 5)) };
    const effects = await analysis.estimateEffects({ formula: "treated", ...options });
    const covariates = [{ treated: 0 }, { treated: 1 }];
    const [control, treated] = await analysis.predictTopicShares({
      formula: "treated",
      covariates,
      ...options,
    });
    expect(treated.mean[ids.a] - control.mean[ids.a]).toBeCloseTo(
      findEffect(effects, ids.a, "treated").estimate,
      5,
    );
    const { cells } = await analysis.trends({
      groups: SURVEY.map(({ meta }) => meta.treated),
      ...options,
    });
    for (const statistic of ["mean", "low", "high"]) {
      expect([...cells[1][statistic]]).toEqual(
        [...treated[statistic]].map((value) => expect.closeTo(value, 4)),
      );
    }
  });

  test("averages the variables that a prediction omits", async () => {
    const formula = "treated * region + s(year, 3)";
    const [averaged] = await analysis.predictTopicShares({ formula, covariates: [{ treated: 1 }] });
    const covariates = SURVEY.map(({ meta: { region, year } }) => ({ treated: 1, region, year }));
    const each = await analysis.predictTopicShares({ formula, covariates });
    const sum = each.reduce((total, { mean }) => total + mean[ids.a], 0);
    expect(averaged.mean[ids.a]).toBeCloseTo(sum / each.length, 5);
  });

  test("compares levels with the chosen reference", async () => {
    const plain = await analysis.estimateEffects({ formula: "region" });
    const changed = await analysis.estimateEffects({
      formula: "region",
      references: { region: "south" },
    });
    expect(changed.terms.map(({ name }) => name)).toEqual([
      "(Intercept)",
      "regioneast",
      "regionnorth",
    ]);
    expect(findEffect(changed, 0, "regioneast").estimate).toBeCloseTo(
      -findEffect(plain, 0, "regionsouth").estimate,
      6,
    );
  });

  test("gives a merged topic the sum of its parts' effects", async () => {
    const before = await analysis.estimateEffects({ formula: "treated" });
    const merged = await analysis.refine({ merge: [[ids.a, ids.c]], refit: false });
    const after = await merged.estimateEffects({ formula: "treated" });
    const sum =
      findEffect(before, ids.a, "treated").estimate + findEffect(before, ids.c, "treated").estimate;
    expect(
      after.find(({ topic, term }) => topic !== ids.b && term === "treated").estimate,
    ).toBeCloseTo(sum, 4);
  });

  test("counts the dropped rows, and equals the estimate without them", async () => {
    const meta = changeMeta(({ treated }, row) => ({
      treated: row < 7 ? null : treated,
      weight: row < 10 ? 0 : 2,
    }));
    const effects = await analysis.estimateEffects({ formula: "treated", weights: "weight", meta });
    expect(effects.sample).toEqual({
      documents: 590,
      dropped: 10,
      withoutWords: 0,
      missing: [{ variable: "treated", count: 7 }],
    });
    const among = SURVEY.map((_, row) => row).slice(10);
    expect([...effects]).toEqual([
      ...(await analysis.estimateEffects({ formula: "treated", among })),
    ]);
  });
});

test("a group's own word leads its wording of the topic", async () => {
  const groups = await analysis.compareTopicWords(ids.c, { by: "region", words: 3 });
  expect(groups.map(({ group }) => group)).toEqual(["east", "north", "south"]);
  expect(groups[1].words[0]).toMatchObject({ word: "cnorth", otherShare: 0 });
  expect(groups[1].words[0].share).toBeCloseTo(0.2, 1);
  expect(groups[1].words[0].score).toBeGreaterThan(5);
});

test.each([
  [{ formula: "traeted" }, /no variable `traeted`; did you mean `treated`/],
  [{ formula: "speaker" }, /`speaker` looks like an id/],
  [
    { formula: "treated + twice", meta: changeMeta(({ treated }) => ({ twice: 2 * treated })) },
    /`twice` is collinear/,
  ],
  [{ formula: "x", meta: changeMeta((_, row) => ({ x: row < 2 ? "rare" : "common" })) }, /"rare"/],
  [{ formula: "treated", cluster: "speakr" }, /did you mean `speaker`/],
  [{ formula: "treated", cluster: SURVEY.map(() => "one") }, /`cluster` has one value/],
  [{ formula: "treated", weights: SURVEY.map((_, row) => row - 1) }, /negative weight -1 in row 0/],
  [{ formula: "treated", weights: "region" }, /`region` must be numeric/],
  [{ formula: "region", references: { region: "west" } }, /no level "west"/],
  [{ formula: "treated", among: [] }, /no document is left/],
  [{ formula: "treated", confidence: 95 }, /confidence must be from 0.5/],
  [{ formula: "treated", clusters: "speaker" }, /unknown option `clusters`/],
  [{}, /`formula`/],
])("invalid options %# get a message that names the cause", async (options, message) => {
  await expect(analysis.estimateEffects(options)).rejects.toThrow(message);
});

test.each([
  [[{ regoin: "east" }], /`regoin` is in `covariates`, but not in the formula/],
  [[{ region: "west" }], /level "west"/],
  [[{ region: "east" }, {}], /`region` is missing in `covariates\[1\]`/],
])("invalid covariates %# get a message that names the cause", async (covariates, message) => {
  await expect(analysis.predictTopicShares({ formula: "region", covariates })).rejects.toThrow(
    message,
  );
});

describe("exports", () => {
  const readRows = async (blob) =>
    (await blob.text())
      .trim()
      .split("\n")
      .map((line) => line.split(","));

  test("hold the library's numbers", async () => {
    const options = { formula: "treated", cluster: "year" };
    const effect = findEffect(await analysis.estimateEffects(options), ids.a, "treated");
    const rows = await readRows(
      await analysis.export("effects-csv", { ...options, topics: [ids.a] }),
    );
    expect(rows[2].slice(3, 6).map(Number)).toEqual([effect.estimate, effect.low, effect.high]);
    const [low, high] = [effect.low, effect.high].map((value) => (100 * value).toFixed(1));
    expect(await (await analysis.export("effects-latex", options)).text()).toContain(
      `[${low}, ${high}]`,
    );
    const docx = unzipSync(await (await analysis.export("effects-docx", options)).bytes());
    expect(strFromU8(docx["word/document.xml"])).toMatch(/\[.*29 clusters by year/);
  });

  test("let another program repeat the regression", async () => {
    const [header, ...rows] = await readRows(
      await analysis.export("documents-csv", { unshrunk: true }),
    );
    expect(header.join()).toBe("id,treated,region,speaker,year,topic_1,topic_2,topic_3");
    const getMean = (treated) =>
      rows.reduce((sum, row) => sum + (row[1] === treated ? Number(row[5]) : 0), 0) / 300;
    const effects = await analysis.estimateEffects({ formula: "treated" });
    expect(getMean("1") - getMean("0")).toBeCloseTo(findEffect(effects, 0, "treated").estimate, 5);
  });

  test("keep levels as text, and mask excluded ones", async () => {
    const meta = changeMeta((_, row) => ({ x: ["a", "b_&%", "Quixote"][row % 3] }));
    const options = { formula: "x", meta, withoutWords: ["quixote"] };
    const [latex, csv] = await Promise.all(
      ["effects-latex", "effects-csv"].map(async (format) =>
        (await analysis.export(format, options)).text(),
      ),
    );
    expect(latex).toContain(String.raw`x: b\_\&\% vs a`);
    expect(latex + csv).not.toMatch(/quixote/i);
  });

  test("need documents", async () => {
    const model = await loadModel(await analysis.save());
    await expect(model.export("effects-csv", { formula: "treated" })).rejects.toThrow(/holds none/);
  });
});
