// The page, driven as a user would: by roles and visible names alone.
import { expect, type Locator, type Page } from "@playwright/test";
import fs from "node:fs/promises";
import { test as base, type Host } from "../support/host.js";
import type { createFile } from "./data.js";

type Upload = ReturnType<typeof createFile>;

/** Chromium silently drops a frame's eleventh download within one second. */
const DOWNLOAD_INTERVAL_MS = 120;

export class User {
  constructor(readonly page: Page) {}

  getButton(name: string | RegExp, within: Page | Locator = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** The card of the topic that has `word` among its words. */
  getTopicCard(word: string): Locator {
    return this.page
      .getByRole("article")
      .filter({ has: this.getButton(word) })
      .first();
  }

  async openPage(url: string): Promise<void> {
    await this.page.goto(url);
    await expect(this.page.getByText(/\d threads?/)).toBeAttached();
  }

  async openScreen(screen: string): Promise<void> {
    const link = this.page.getByRole("navigation").getByRole("link", { name: screen });
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
  }

  async dropFiles(...files: Upload[]): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (encoded) => {
        const transfer = new DataTransfer();
        for (const { name, bytes } of encoded) {
          transfer.items.add(
            new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name),
          );
        }
        return transfer;
      },
      files.map(({ name, buffer }) => ({ name, bytes: buffer.toString("base64") })),
    );
    await this.page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  }

  /** By default it turns the encoder off, which short texts would otherwise use. */
  async trainTopics(topics: number, { byMeaning = false } = {}): Promise<void> {
    await this.openScreen("Train");
    await this.page.getByLabel("Find topics by meaning").setChecked(byMeaning);
    await this.page.getByLabel("Number of topics", { exact: true }).fill(String(topics));
    await this.getButton("Train").click();
    await expect(this.page.getByRole("article", { name: /^Topic/ })).toHaveCount(topics);
  }

  async labelTopic(word: string, label: string): Promise<void> {
    await this.getTopicCard(word).getByRole("textbox").fill(label);
    await this.page.keyboard.press("Enter");
  }

  async selectTopics(...numbers: number[]): Promise<void> {
    for (const number of numbers)
      await this.page.getByLabel(`Select topic ${number}`, { exact: true }).check();
  }

  async mergeTopics(...numbers: number[]): Promise<void> {
    await this.selectTopics(...numbers);
    await this.getButton("Merge").click();
  }

  async waitUntilSaved(): Promise<void> {
    await expect(this.page.getByText("Saved ·")).toBeVisible();
  }

  /** Holds back the page's next calls to the engine, until the returned function is called. */
  async pauseEngine(): Promise<() => Promise<void>> {
    const resume = await this.page.evaluateHandle(() => {
      const { postMessage } = Worker.prototype;
      const deferredCalls: (() => void)[] = [];
      Worker.prototype.postMessage = function (...args: unknown[]) {
        deferredCalls.push(() => Reflect.apply(postMessage, this, args));
      };
      return () => {
        Worker.prototype.postMessage = postMessage;
        for (const call of deferredCalls) call();
      };
    });
    return () => resume.evaluate((sendDeferredCalls) => sendDeferredCalls());
  }

  async downloadFile(control: Locator): Promise<Upload> {
    await this.page.waitForTimeout(DOWNLOAD_INTERVAL_MS);
    const [download] = await Promise.all([this.page.waitForEvent("download"), control.click()]);
    return {
      name: download.suggestedFilename(),
      mimeType: "",
      buffer: await fs.readFile(await download.path()),
    };
  }

  async downloadText(control: Locator): Promise<string> {
    return (await this.downloadFile(control)).buffer.toString();
  }
}

/** The host is the plainest kind: no headers, and a sub-path. Any error in the page fails the test. */
export const test = base.extend<{ site: Host; user: User }>({
  site: async ({ host }, use) => use(await host({ folder: "site", under: "/tools/topics/" })),
  async user({ page, site }, use) {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const user = new User(page);
    await user.openPage(site.url);
    await use(user);
    expect(errors).toEqual([]);
  },
});
