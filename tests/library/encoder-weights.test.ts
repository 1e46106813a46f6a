// The built-in encoders, and the program that fetches them.
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { getEncoderDownloadSize, loadEncoder } from "polytopic";
import { afterAll, describe, expect, test } from "vitest";
import { computeCosine, getRow, lacksWeights, WEIGHTS_DIRECTORY } from "../support/embeddings.js";
import { startHost } from "../support/host.js";
import reference from "./fixtures/embeddings.json";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "polytopic-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const runFetch = (endpoint: string, outputDirectory: string) =>
  promisify(execFile)(
    process.execPath,
    ["dist/fetch-encoders.js", "english", "--output", outputDirectory],
    {
      env: { ...process.env, HF_ENDPOINT: endpoint },
    },
  );

describe.skipIf(lacksWeights)("with weights", () => {
  test.each([
    ["english", 0.995],
    ["multilingual", 0.99],
  ])("the %s encoder matches the published model", async (name, minCosine) => {
    const reports = [];
    const encoder = await loadEncoder(name, { onProgress: (report) => reports.push(report) });
    const totalBytes = getEncoderDownloadSize(name);
    expect(reports.at(-1)).toEqual({ loadedBytes: totalBytes, totalBytes });
    expect(encoder.summary).toMatchObject({ name, columns: 384 });
    const embeddings = await encoder.encodeTexts(
      reference.texts.map(([text, count]) => text.repeat(count)),
    );
    reference[name].forEach((base64, row) => {
      const expected = [...Int8Array.from(Buffer.from(base64, "base64"))];
      expect(computeCosine(getRow(embeddings, row), expected), `text ${row}`).toBeGreaterThan(
        minCosine,
      );
    });
    encoder.dispose();
  });

  test("no file exceeds 24 MB, and the package has none of them", () => {
    for (const name of fs.readdirSync(WEIGHTS_DIRECTORY))
      expect(fs.statSync(path.join(WEIGHTS_DIRECTORY, name)).size).toBeLessThanOrEqual(24e6);
    const listing = execFileSync("npm", ["pack", "--dry-run", "--ignore-scripts", "--json"], {
      encoding: "utf8",
    });
    expect(listing).toContain("dist/fetch-encoders.js");
    expect(listing).not.toContain("dist/encoders/");
  });

  test.each([
    ["truncated", (bytes: Buffer) => bytes.subarray(0, 1000), /has 1000 bytes/],
    ["altered", (bytes: Buffer) => bytes.fill(0, 5e6, 5e6 + 8), /checksum does not match/],
  ])("%s weights are refused", async (_, damage, message) => {
    const [name] = fs.readdirSync(WEIGHTS_DIRECTORY).filter((file) => file.startsWith("english"));
    fs.writeFileSync(
      path.join(scratch, name),
      damage(fs.readFileSync(path.join(WEIGHTS_DIRECTORY, name))),
    );
    await expect(loadEncoder("english", { weightsDirectory: scratch })).rejects.toMatchObject({
      code: "encoder-damaged",
      message: expect.stringMatching(message),
    });
  });

  test("fetching requests nothing when the weights are intact", async () => {
    const hub = await startHost({ folder: scratch });
    await runFetch(hub.origin, WEIGHTS_DIRECTORY).finally(hub.close);
    expect(hub.requests).toEqual([]);
  });
});

test("fetching uses HF_ENDPOINT, checks each file, and reports an unreachable hub", async () => {
  const outputDirectory = path.join(scratch, "output");
  const hub = await startHost({ folder: scratch, intercept: (_, response) => response.end("{}") });
  await expect(runFetch(hub.origin, outputDirectory)).rejects.toThrow(
    /config\.json has the SHA-256/,
  );
  expect(hub.requests).toEqual([
    "GET /sentence-transformers/all-MiniLM-L6-v2/resolve/main/config.json",
  ]);
  await hub.close();
  await expect(runFetch(hub.origin, outputDirectory)).rejects.toThrow(
    /could not download.*ECONNREFUSED/,
  );
  expect(fs.readdirSync(outputDirectory)).toEqual([]);
});
