import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import which from 'which';
import { eventually, type Finishing } from '../support/processes.js';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** Somebody with a browser. SCREENSHOTS=folder keeps what they saw: docs/status-page.png is overview-light-wide.png. */
export async function visitor(t: Finishing, url: string, typed: string[] = []) {
  const executablePath = BROWSERS.map((name) => which.sync(name, { nothrow: true }) ?? undefined).find(Boolean);
  if (!executablePath) throw new Error(`Install a browser, so that one of ${BROWSERS.join(', ')} is on PATH.`);
  const browser = await chromium.launch({ executablePath });
  t.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const text = async (selector = 'main') =>
    (await page.locator(selector).allInnerTexts()).join(' ').replace(/\s+/g, ' ');

  return {
    page,
    text,
    section: (name: string) => text(`section[aria-label="${name}"]`),
    card: (slug: string) => page.locator('.cards > li', { has: page.getByRole('link', { name: slug, exact: true }) }),

    /** Reloads until the page says all of `words`. */
    sees: (path: string, ...words: string[]) =>
      eventually(async () => {
        const response = await page.goto(url + path);
        const shown = await text();
        for (const each of words) expect(shown).toContain(each);
        // Markup may show only where somebody typed it, or where a message quotes what to write.
        const own = (await page.locator('.warning').allInnerTexts())
          .concat(typed)
          .reduce((rest, it) => rest.replaceAll(it, ''), shown);
        expect(own).not.toMatch(/`|\*\*/);
        expect(shown).not.toMatch(/undefined|false/);
        return response?.status();
      }),

    async counts() {
      const [names, numbers] = [await text('.tiles dt'), await text('.tiles dd')].map((it) => it.split(' '));
      return Object.fromEntries(names?.map((name, index) => [name, Number(numbers?.[index])]) ?? []);
    },

    /** The marks in a client's row of the access map, as a screen reader is given them. */
    access: (client: string) =>
      page
        .locator('.map tr', { has: page.getByRole('rowheader', { name: client, exact: true }) })
        .locator('.held')
        .evaluateAll((all) => all.map((it) => it.textContent?.slice(1))),

    /** Light and dark, wide and narrow. */
    async looksRight(name: string) {
      for (const [colorScheme, background] of [
        ['light', 'rgb(255, 255, 255)'],
        ['dark', 'rgb(15, 19, 24)'],
      ] as const) {
        for (const [size, width, height] of [
          ['wide', 1120, 1500],
          ['narrow', 360, 2400],
        ] as const) {
          await page.emulateMedia({ colorScheme });
          await page.setViewportSize({ width, height });
          expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(background);
          expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
          const folder = process.env.SCREENSHOTS;
          if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}-${size}.png`) });
        }
      }
    },
  };
}
