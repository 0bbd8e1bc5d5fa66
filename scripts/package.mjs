// Builds dist/ for `npm pack`, an install from Git, and the image.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = new URL('..', import.meta.url);

// `prepare` is the only script that npm runs for a Git URL, and it does so twice, in a clone of its own. It also runs
// at every `npm ci` and `npx gatehouse` in a checkout, which need no package.
const awaitsBuild = basename(fileURLToPath(checkout)).startsWith('git-clone') && !existsSync(new URL('dist', checkout));
if (process.env.npm_lifecycle_event !== 'prepare' || awaitsBuild) {
  await (await import('./install.mjs')).installDependencies();
  await import('../bin/typescript.mjs');
  await import(new URL('./package/build.ts', import.meta.url).href);
}
