import { describe, expect, test } from "vitest";
import { readTable } from "../../dist/index.js";
import { describeContrast, formatPValue, stateResult } from "../../www/views/compare/contrast.js";
import { planRegression } from "../../www/views/compare/regression.js";
import { chooseDefaultColumn, findSourceColumn } from "../../www/views/compare/sampling.js";
import { DocumentTable } from "../../www/views/document-table.js";
import { orderByCorrelation } from "../../www/views/topics/correlation-order.js";
import { findPredictors, formatTerm } from "../../www/views/variables/formula.js";

/** Each function gives its column's cell in a row. */
async function createTable(columns: Record<string, (row: number) => unknown>, rowCount = 60) {
  const lines = Array.from({ length: rowCount }, (_, row) =>
    JSON.stringify({
      text: `The words of answer ${row}`,
      ...Object.fromEntries(Object.entries(columns).map(([name, getCell]) => [name, getCell(row)])),
    }),
  );
  return new DocumentTable(await readTable(new File([lines.join("\n")], "rows.jsonl")));
}

describe("variables", () => {
  test("each kind of column gets the term that compares it", async () => {
    const { variables } = await createTable({
      dose: (row) => ["0", "10", "10.0"][row % 3],
      agreed: (row) => row % 2 === 0,
      age: (row) => (row === 3 ? "refused" : 20 + row),
      "home `town`": (row) => ["Oslo", "Lima", "NA"][row % 3],
      constant: () => "same",
    });
    const terms = variables.map((variable) => formatTerm(variable));
    expect(terms).toEqual(["factor(dose)", "factor(agreed)", "age", "`home \\`town\\``"]);
    expect(variables.map(({ levels }) => levels.length)).toEqual([2, 2, 59, 2]);
    expect(findPredictors(terms.join(" * "), variables).map(({ isFactor }) => isFactor)).toEqual([
      true,
      true,
      false,
      true,
    ]);
  });

  test("the default column is neither a weight nor a speaker, which is offered as the cluster", async () => {
    const { variables } = await createTable({
      weight: (row) => 1 + row / 100,
      speaker_id: (row) => row % 30,
      party: (row) => ["Red", "Blue"][row % 2],
      mood: (row) => ["calm", "angry"][Math.floor(row / 30)],
    });
    const [, speaker, party, mood] = variables;
    expect(chooseDefaultColumn(variables)).toBe(party);
    expect(findSourceColumn(variables, party!)).toBe(speaker);
    expect(findSourceColumn(variables, mood!)).toBeUndefined();
  });
});

test("a level that other omissions make rare is left out and counted", async () => {
  const table = await createTable({
    region: (row) => (row < 3 ? "Isle" : ["North", "South"][row % 2]),
    trade: (row) => (row >= 2 && row < 5 ? "diver" : row % 4 < 2 ? "baker" : "smith"),
  });
  const { rareLevels, options } = planRegression({
    documents: { table } as never,
    formula: "trade + region",
    emptyRows: new Set([0]),
    cluster: undefined,
    weights: undefined,
  });
  expect(rareLevels).toEqual([
    { variable: "trade", levels: ["diver"], documentCount: 2 },
    { variable: "region", levels: ["Isle"], documentCount: 2 },
  ]);
  expect([...options.among!.slice(0, 3)]).toEqual([0, 5, 6]);
});

describe("the sentence", () => {
  async function stateSlope(values: object, otherTerms: object[] = []) {
    const { variables } = await createTable({ age: (row) => 20 + row });
    const column = { name: "age", term: "age", parts: [{ variable: "age" }] };
    const contrast = describeContrast(column, [column, ...otherTerms] as never, {
      predictors: findPredictors("age", variables),
    });
    const effect = { estimate: -0.002, low: -0.003, high: -0.001, adjustedPValue: 0.01, ...values };
    return stateResult("Rent", effect as never, contrast);
  }

  test("gives a slope in a round unit", async () => {
    expect(await stateSlope({})).toBe(
      "The mean share of “Rent” is 2.0 percentage points lower for each additional 10 of age (95% interval −3.0 to −1.0; adjusted p = 0.010).",
    );
  });

  test("claims nothing that the adjusted p-value does not support", async () => {
    expect(await stateSlope({ adjustedPValue: 0.2 })).toMatch(
      /^Not distinguishable from zero after allowing/,
    );
    expect(await stateSlope({ adjustedPValue: 0.2, high: 0.001 })).toMatch(
      /^Not distinguishable from zero\./,
    );
    expect(await stateSlope({ low: NaN, adjustedPValue: NaN })).toMatch(/^No interval/);
    expect(formatPValue(0.0498)).toBe("< 0.05");
  });

  test("names the baseline at which a main effect holds", async () => {
    const party = { variable: "party", level: "Red", reference: "Blue" };
    const terms = [
      { parts: [party] },
      { parts: [{ variable: "income" }] },
      { parts: [{ variable: "age" }, party] },
    ];
    expect(await stateSlope({}, terms)).toContain("when party is Blue, adjusting for income");
  });
});

test("correlated topics become neighbours", () => {
  const order = orderByCorrelation([0, 1, 2, 3, 4, 5], (a, b) => (a % 2 === b % 2 ? 0.5 : -0.2));
  expect(order.map((index) => index % 2).join("")).toMatch(/^(000111|111000)$/);
});
