import { expect, test } from "vitest";
import { createRedactor } from "../../www/project/redaction.js";

test.each([
  ["okonkwo", "OKONKWO’s notes, okonkwo_2024", "…’s notes, …_2024"],
  ["okonkwo", "OkonkwoInterviews, the Okonkwos", "…Interviews, the …s"],
  ["josé", "Jose\u0301 and Josélito", "… and Josélito"],
  ["mary ann", "Mary-Ann, Mary", "…, Mary"],
  ["o'neil", "Dr O’Neil", "Dr …"],
  ["c++", "c++ or cc", "… or cc"],
  ["田中", "田中さんの回答", "…さんの回答"],
  ["al", "total ½", "total ½"],
])("redacting %s from “%s” gives “%s”", (word, text, expected) => {
  expect(createRedactor([word])(text)).toBe(expected);
});
