// Fails if an import goes against the layer order, or if files form a cycle.
import { fail, root } from "./build/shell.mjs";
import { findViolations } from "./imports/check.mjs";

const violations = await findViolations(root);
if (violations.length > 0) fail(violations.join("\n"));
console.log("Imports go one way, and no files form a cycle.");
