import { defineConfig } from "@playwright/test";

// `npm test` finds the browsers and sets these.
const { CHROMIUM, FIREFOX } = process.env;

const quiet = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  // Each test trains on every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  use: { actionTimeout: 60_000 },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: CHROMIUM, args: quiet } } },
    ...(FIREFOX
      ? [
          {
            name: "firefox",
            grep: /@firefox/,
            use: {
              browserName: "firefox" as const,
              // Drives a stock Firefox, over WebDriver BiDi.
              channel: "moz-firefox",
              launchOptions: {
                executablePath: FIREFOX,
                firefoxUserPrefs: { "network.dns.disabled": true },
              },
            },
          },
        ]
      : []),
  ],
});
