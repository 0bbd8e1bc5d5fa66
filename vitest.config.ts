import { defineConfig } from 'vitest/config';

const alias = { '@': import.meta.dirname };
// A test that wants an outside source turns it on, and points it at loopback.
const env = { GATEHOUSE_SOURCES_OFF: 'all' };
const exclude = ['**/node_modules/**', '.next*/**', '.gatehouse/**'];

export default defineConfig({
  test: {
    // Tests mostly wait on the database and on child processes.
    maxWorkers: '100%',
    projects: [
      {
        resolve: { alias },
        test: {
          name: 'unit',
          env,
          include: ['**/*.test.ts'],
          exclude: [...exclude, '**/*.db.test.ts'],
          testTimeout: 60_000,
        },
      },
      {
        resolve: { alias },
        test: {
          name: 'database',
          env,
          include: ['**/*.db.test.ts'],
          exclude,
          globalSetup: 'test/database/start.ts',
          setupFiles: 'test/database/per-file.ts',
          testTimeout: 90_000,
          hookTimeout: 90_000,
        },
      },
    ],
  },
});
