import { defineConfig } from '@playwright/test';
import { findOnPath } from './cli/launcher/processes';

export default defineConfig({
  testDir: 'e2e',
  // Each file starts a whole Gatehouse of its own.
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  // The longest first, so that it does not run alone at the end.
  projects: [
    { name: 'main', testMatch: 'main-job.spec.ts' },
    { name: 'rest', testIgnore: 'main-job.spec.ts' },
  ],
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    actionTimeout: 60_000,
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath:
        process.env.CHROMIUM_PATH ?? findOnPath('chromium-headless-shell') ?? findOnPath('chromium') ?? undefined,
      // The browser reaches nothing but loopback.
      args: [
        '--disable-background-networking',
        '--disable-gpu',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    },
  },
});
