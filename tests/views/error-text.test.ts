import { expect, test } from "vitest";
import { formatError } from "../../www/components/format.js";

test.each([
  [
    "invalid option `maxPasses`: expected 1 or more, but got 0",
    "“Most passes” must be 1 or more, not 0.",
  ],
  [
    "the option minDocuments must be 1 or more, not 0",
    "“Fewest documents for a word” must be 1 or more, not 0.",
  ],
  [
    'maxWords.csv, line 2: there is no column "minLength"',
    'maxWords.csv, line 2: there is no column "minLength".',
  ],
  [
    "a.csv: out of memory while reserving 9 MB; dispose of corpora",
    "This tab ran out of memory; close other projects, or use fewer documents, words or topics.",
  ],
])("%s is worded for the page", (message, expected) => {
  expect(formatError(new Error(message))).toBe(expected);
});
