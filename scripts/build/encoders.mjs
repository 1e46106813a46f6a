// The built-in encoders' weights to dist/encoders/, by way of a cache that outlives dist/.
import fs from "node:fs";
import path from "node:path";
import { attempt, root } from "./shell.mjs";

const CACHE_DIRECTORY = ".cache/encoders";

/** Without `download`, only weights that are in the cache are copied. */
export function addEncoderWeights({ download }) {
  if (download && !attempt("node", ["dist/fetch-encoders.js", "--output", CACHE_DIRECTORY])) {
    console.warn(
      "This build lacks an encoder's weights. Training by words works without them. To add them, " +
        "build again when the Hugging Face hub can be reached, or set HF_ENDPOINT to a mirror.",
    );
  }
  const cache = path.join(root, CACHE_DIRECTORY);
  if (fs.existsSync(cache)) {
    fs.cpSync(cache, path.join(root, "dist/encoders"), { recursive: true, dereference: true });
  }
}

/** The entry for the weights in the file of third-party licences. */
export function createWeightsNotice() {
  const license = fs.readFileSync(path.join(root, "LICENSE-APACHE"), "utf8").trim();
  return (
    `${"=".repeat(80)}\nThe files in encoders/, where present, are quantized copies of\n` +
    "sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0)\n" +
    `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 (Apache-2.0)\n\n${license}\n\n`
  );
}
