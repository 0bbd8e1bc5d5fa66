import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

const files = ['app', 'components', 'cli', 'lib', 'scripts', 'training', 'workers'].flatMap((folder) =>
  readdirSync(`${import.meta.dirname}/${folder}`, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.test.ts'))
    .map((file) => `${folder}/${file}`),
);
const usesDatabase = (file: string): boolean => file.endsWith('.db.test.ts');
const mocksModules = (file: string): boolean =>
  readFileSync(`${import.meta.dirname}/${file}`, 'utf8').includes('vi.mock(');

/** Loading the modules takes longer than most tests, so files share them unless they mock one. */
function project(database: boolean, isolate: boolean): TestProjectInlineConfiguration {
  return {
    resolve: { alias: { '@': import.meta.dirname } },
    test: {
      name: `${database ? 'database' : 'unit'}${isolate ? ', isolated' : ''}`,
      include: files
        .filter((file) => usesDatabase(file) === database && mocksModules(file) === isolate)
        .map((file) => file.replace(/[()[\]]/g, '\\$&')),
      isolate,
      // With the cores full, V8's parallel collector costs these short runs more than it saves.
      execArgv: ['--single-threaded-gc', '--max-semi-space-size=64'],
      tags: [{ name: 'slow', description: 'Run only by `npm test -- --all`.', timeout: 300_000 }],
      // A test that wants an outside source turns it on, and points it at loopback.
      env: { GATEHOUSE_SOURCES_OFF: 'all' },
      setupFiles: ['test/restore.ts', ...(database ? ['test/database/per-file.ts'] : [])],
      globalSetup: database ? 'test/database/start.ts' : undefined,
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  };
}

export default defineConfig({
  test: {
    // Tests mostly wait on the database and on child processes.
    maxWorkers: availableParallelism() + 1,
    // Lets the projects share what one of them has compiled.
    experimental: { fsModuleCache: true },
    projects: [true, false].flatMap((database) => [project(database, false), project(database, true)]),
  },
});
