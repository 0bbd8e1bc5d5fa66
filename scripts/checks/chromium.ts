import { spawnSync } from 'node:child_process';
import { findOnPath } from '@/cli/launcher/processes';
import { aptDistribution, installAdvice, installPackages } from '@/cli/launcher/system-packages';
import { AppError } from '@/lib/platform/errors';

// The shell does the same with half the work.
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_APPS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** Ubuntu's chromium-browser is only a pointer to a snap, so being on PATH proves nothing. */
function runs(path: string | null): path is string {
  return path !== null && spawnSync(path, ['--version'], { timeout: 30_000 }).status === 0;
}

async function findChromium(): Promise<string | undefined> {
  const { chromium } = await import('@playwright/test');
  return [...PROGRAMS.map(findOnPath), ...MAC_APPS, chromium.executablePath()].find(runs);
}

/** The browser for the tests, installed if need be. */
export async function ensureChromium(): Promise<string> {
  const chosen = process.env.CHROMIUM_PATH;
  if (chosen) {
    if (runs(chosen)) return chosen;
    throw new AppError('invalid', 'CHROMIUM_PATH does not name a browser that runs. Correct it, or unset it.');
  }
  const packages = [aptDistribution() === 'ubuntu' ? 'chromium-browser' : 'chromium-headless-shell'];
  let path = await findChromium();
  if (!path && (await installPackages(packages, 'for the browser tests'))) path = await findChromium();
  if (path) return path;
  throw new AppError(
    'unavailable',
    `The browser tests need Chromium. ${installAdvice(packages)}\nOr set CHROMIUM_PATH, or run: npx playwright install --with-deps chromium`,
  );
}
