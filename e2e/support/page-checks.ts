import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

export const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

/** Waits until the page has its heading and no part of it is still loading. */
export async function drawn(page: Page) {
  await expect(page.getByRole('heading', { level: 1 }).first(), page.url()).toBeVisible();
  await expect(page.locator('[aria-busy=true]'), page.url()).toHaveCount(0);
}

/** What axe finds serious or critical, and whether the page is wider than its window. */
export async function faultsOf(page: Page): Promise<string[]> {
  // The portal has no frames, and legacy mode saves opening a blank page for each run.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const faults = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${id}: ${html.slice(0, 160)}`));
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
  if (overflow > 0) faults.push(`scrolls sideways by ${overflow} px`);
  return faults.map((fault) => `${new URL(page.url()).pathname}: ${fault}`);
}
