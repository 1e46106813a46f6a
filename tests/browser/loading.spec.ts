import { expect, type Page } from "@playwright/test";
import { ISOLATION, test, type HostOptions } from "../support/host.js";

const start = (page: Page) =>
  page.evaluate(() =>
    polytopic
      .configure({ threads: 2 })
      .catch(({ name, code, message }) => ({ name, code, message })),
  );

const policy = (rules: string) => ({ headers: { ...ISOLATION, "Content-Security-Policy": rules } });

function answer(file: string, status: number, type: string, body = ""): Partial<HostOptions> {
  return {
    intercept(pathname, response) {
      if (pathname.endsWith(file)) response.writeHead(status, { "Content-Type": type }).end(body);
    },
  };
}

test("uses threads in an isolated page @firefox", async ({ openLibrary, page }) => {
  await openLibrary();
  expect(await start(page)).toMatchObject({ threads: 2, isolated: true });
});

test("uses one thread elsewhere @firefox", async ({ openLibrary, page }) => {
  await openLibrary({ headers: {} });
  expect(await start(page)).toMatchObject({ threads: 1, isolated: false });
});

test("starts under a strict content security policy", async ({ openLibrary, page }) => {
  await openLibrary(policy("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"));
  expect(await start(page)).toMatchObject({ threads: 2 });
});

const faults: [string, Partial<HostOptions>, RegExp][] = [
  ["a missing worker", answer("worker.js", 404, "text/plain"), /worker\.js.*serve all/],
  ["a worker of the wrong type", answer("worker.js", 200, "text/plain", ";"), /text\/javascript/],
  ["an emptied worker", answer("worker.js", 200, "text/javascript"), /doesn't answer.*blocker/],
  ["a blocked worker", policy("worker-src 'none'"), /worker\.js.*worker-src/],
  ["a missing module", answer(".wasm", 404, "text/plain"), /polytopic\.wasm.*404.*serve all/],
  ["a page in place of the module", answer(".wasm", 200, "text/html", "<p>"), /a web page/],
  ["a cut module", answer(".wasm", 200, "application/wasm", "\0as"), /served whole/],
  ["a blocked module", policy("script-src 'self'"), /wasm-unsafe-eval/],
];

for (const [fault, options, message] of faults) {
  test(`rejects with the cause and the remedy for ${fault}`, async ({ openLibrary, page }) => {
    await openLibrary(options);
    expect(await start(page)).toEqual({
      name: "PolytopicError",
      code: "engine-unavailable",
      message: expect.stringMatching(message),
    });
  });
}

test("names the browsers that work where there is no SIMD", async ({ openLibrary, page }) => {
  await openLibrary();
  await page.evaluate(() => void (WebAssembly.validate = () => false));
  expect(await start(page)).toMatchObject({
    message: expect.stringMatching(/SIMD; use a current/),
  });
});

test("takes its files from where `assets` points", async ({ openLibrary, page }) => {
  const host = await openLibrary();
  const code = await page.evaluate(() =>
    polytopic.configure({ assets: "/elsewhere" }).catch((error) => error.code),
  );
  expect(code).toBe("engine-unavailable");
  await expect.poll(() => host.requests).toContain("GET /elsewhere/polytopic.wasm");
  expect(await page.evaluate(() => polytopic.configure({ assets: "/dist" }))).toMatchObject({
    isolated: true,
  });
});
