// Builds dist/ for `npm pack`, an install from Git, and the image.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = new URL('..', import.meta.url);

/** For `npm install --global GIT_URL`, npm links to its clone, deletes that, and reports success. */
function isLinkedGlobally() {
  const link = join(process.env.npm_config_global_prefix ?? '/', 'lib/node_modules/gatehouse');
  return existsSync(link) && realpathSync(link) === resolve(fileURLToPath(checkout));
}

// `prepare` is the only script that npm runs for a Git URL, and it does so twice, in a clone of its own. It also runs
// at every `npm ci` and `npx gatehouse` in a checkout, which need no package.
const awaitsBuild = basename(fileURLToPath(checkout)).startsWith('git-clone') && !existsSync(new URL('dist', checkout));
if (awaitsBuild && isLinkedGlobally()) {
  console.error('error: npm cannot build a Git URL for a global install. Run: npm install --global "$(npm pack URL)"');
  process.exit(2);
}
if (process.env.npm_lifecycle_event !== 'prepare' || awaitsBuild) {
  await (await import('./install.mjs')).installDependencies();
  await import('../bin/typescript.mjs');
  await import(new URL('./package/build.ts', import.meta.url).href);
}
