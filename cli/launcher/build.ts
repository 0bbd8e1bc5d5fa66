import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { BLANK_SETTINGS } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { CHECKOUT, IS_PACKAGED, NEXT_CLI, PRISMA_CLI, TOOL_ENVIRONMENT } from './checkout';
import { withLock } from './lock';
import { run } from './processes';
import { say } from './terminal';

const CLIENT_DIR = 'lib/platform/generated/prisma';
const PORTAL_FOLDERS = ['app', 'components', 'lib'];
const STAMP = 'gatehouse-sources.sha256';

interface Step {
  name: 'generation' | 'build';
  sources: string[];
  /** The folder it fills, relative to the checkout. */
  output: string;
  make(): Promise<unknown>;
}

function filesUnder(folder: string): string[] {
  if (!existsSync(join(CHECKOUT, folder))) return [];
  return readdirSync(join(CHECKOUT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.test\.tsx?$/.test(entry.name))
    .map((entry) => relative(CHECKOUT, join(entry.parentPath, entry.name)));
}

/** By content, since a clone or a copy changes every file's time. */
function fingerprint(paths: string[]): string {
  const hash = createHash('sha256');
  for (const path of paths.toSorted()) hash.update(`${path}\0`).update(readFileSync(join(CHECKOUT, path)));
  return hash.digest('hex');
}

async function ensure({ name, sources, output, make }: Step): Promise<void> {
  const stamp = join(CHECKOUT, output, STAMP);
  const wanted = fingerprint(sources);
  const isCurrent = (): boolean => existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted;
  if (isCurrent()) return;
  await withLock(join(CHECKOUT, 'node_modules/.cache/gatehouse', encodeURIComponent(output)), name, async () => {
    if (isCurrent()) return;
    rmSync(stamp, { force: true });
    await make();
    writeFileSync(stamp, wanted);
  });
}

function runTool(task: string, args: string[]): Promise<string> {
  // A build needs no settings, and its cache is no place for the key or the database's password.
  const env = { ...process.env, ...BLANK_SETTINGS, ...TOOL_ENVIRONMENT, NODE_ENV: 'production' as const };
  return run(task, process.execPath, args, { cwd: CHECKOUT, env });
}

/** Generates the Prisma client unless it is current. Import nothing that uses the database before this. */
export async function ensureClient(): Promise<void> {
  if (IS_PACKAGED) return;
  await ensure({
    name: 'generation',
    sources: ['prisma/schema.prisma', 'node_modules/prisma/package.json'],
    output: CLIENT_DIR,
    make() {
      say('Generating the database client…');
      return runTool('Generating the database client', [PRISMA_CLI, 'generate']);
    },
  });
}

function buildDir(): string {
  const folder = process.env.GATEHOUSE_BUILD_DIR || '.next';
  // Next empties this folder, so a slip of the finger must not name one that holds sources.
  if (/^\.next(-[\w.-]+)?$/.test(folder)) return folder;
  throw new AppError('invalid', 'GATEHOUSE_BUILD_DIR must be .next or a name that starts with .next-');
}

/** Builds the portal unless its sources are as they were at the last build. */
export async function ensurePortalBuild(): Promise<void> {
  if (IS_PACKAGED) return;
  await ensureClient();
  const settings = readdirSync(CHECKOUT).filter((name) => /^\w[\w.-]*(?<!\.d)\.(ts|mjs|json)$/.test(name));
  await ensure({
    name: 'build',
    sources: [...settings, ...PORTAL_FOLDERS.flatMap(filesUnder)],
    output: buildDir(),
    async make() {
      say('Building the portal, as its sources are new or have changed…');
      try {
        await runTool('Building the portal', [NEXT_CLI, 'build']);
      } finally {
        // Next always writes this; next.d.ts does its job without naming one build folder.
        rmSync(join(CHECKOUT, 'next-env.d.ts'), { force: true });
      }
    },
  });
}
