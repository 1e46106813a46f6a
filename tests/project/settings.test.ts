import { expect, test } from "vitest";
import { getDefaultSettings } from "../../www/project/settings.js";
import { createTable } from "./fake-browser.js";

test.each([
  [50, 100, { topics: 5, starts: 3 }],
  [2000, 100, { topics: 20, starts: 3 }],
  [20_000, 100, { topics: 20, starts: 1 }],
  [10, 100_000, { topics: 10, starts: 1 }],
])("%i texts of %i characters get %o", (count, length, expected) => {
  const table = createTable(Array(count).fill("a".repeat(length)));
  expect(getDefaultSettings(table)).toMatchObject(expected);
});
