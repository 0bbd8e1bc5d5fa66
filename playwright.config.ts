import { defineConfig } from '@playwright/test';
import { findOnPath } from './cli/launcher/processes';

const OWN_INSTALLATION = ['main-job.spec.ts', 'launcher.spec.ts', 'exfiltration.spec.ts'];

export default defineConfig({
  testDir: 'e2e',
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  projects: [
    // These share one demo in the order of their names, so accessibility.spec.ts finds it untouched.
    { name: 'demo', testIgnore: OWN_INSTALLATION, workers: 1 },
    { name: 'installation', testMatch: OWN_INSTALLATION },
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
