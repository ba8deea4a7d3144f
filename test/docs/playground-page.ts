// A `test` that gets the playground in a new page. The tests of one file share a server and a Chromium.
import type { Browser, Page } from "playwright-core";
import { expect, test as plainTest } from "vitest";
import { playgroundFiles } from "../../scripts/playground/files.js";
import { withChromium, withSite } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";

export const files = playgroundFiles();
export const PHONE = { width: 390, height: 760 };
/** For `expect.poll`, whose own limit is too short for a busy machine. */
export const PATIENCE = { timeout: 30_000 };

/** Waits until nothing is being traced or read. */
export const settled = (page: Page) => page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));

interface Site {
  url: string;
  browser: Browser;
}

export const test = plainTest.extend<{ openSite: () => Promise<Site>; page: Page }>({
  // It opens when it is first asked for, so that a test can be skipped before then.
  openSite: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      let site: Promise<Site>;
      let closed: Promise<void>;
      let close: () => void;
      const open = (resolve: (site: Site) => void, reject: (error: unknown) => void) => {
        const keepOpen = (url: string, blank: Page) => {
          resolve({ url, browser: blank.context().browser() });
          return new Promise<void>((done) => (close = done));
        };
        closed = withSite({ files }, (url) => withChromium((blank) => keepOpen(url, blank))).catch(reject);
      };
      await use(() => (site ??= new Promise(open)));
      close?.();
      await closed;
    },
    { scope: "file" },
  ],

  async page({ openSite, skip, task }, use) {
    skipWithout("chromium", { skip, task });
    const { url, browser } = await openSite();
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(url);
    await settled(page);
    await use(page);
    await page.close();
    expect(errors).toEqual([]);
  },
});

export const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

export async function expectNoSidewaysScroll(page: Page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
}
