// Next cannot build inside node_modules, and an installed copy may be read-only, so all is built beforehand.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePortalBuild } from '@/cli/launcher/build';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { say } from '@/cli/launcher/terminal';
import { bundleEntryPoints } from './bundles';
import { copyPortal } from './portal';

const dist = join(CHECKOUT, 'dist');
const COPIED = {
  'bin/load.mjs': 'scripts/package/load.mjs',
  'bin/worker.mjs': 'bin/worker.mjs',
  'bin/gateway.mjs': 'bin/gateway.mjs',
  'prisma/migrations': 'prisma/migrations',
};

delete process.env.GATEHOUSE_BUILD_DIR;
rmSync(dist, { recursive: true, force: true });
await ensurePortalBuild();
say('Making the package…');
await Promise.all([copyPortal(dist), bundleEntryPoints(dist)]);
for (const [target, source] of Object.entries(COPIED)) {
  cpSync(join(CHECKOUT, source), join(dist, target), { recursive: true });
}
