import { configure } from "polytopic";
import { expect, test } from "vitest";

test.each([1, 2, 7])("starts on %i threads", async (threads) => {
  expect(await configure({ threads })).toEqual({ threads, isolated: true, memoryMegabytes: 4096 });
});

test.each([
  [{ threads: 0 }, "`threads`"],
  [{ threads: NaN }, "`threads`"],
  [{ thread: 2 }, "`thread`"],
  [{ assets: 5 }, "`assets`"],
])("refuses %o", async (options, name) => {
  await expect(configure(options as object)).rejects.toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining(name),
  });
});
