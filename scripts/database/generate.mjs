import { spawnSync } from 'node:child_process';
import { CHECKOUT, TOOL_ENVIRONMENT } from '../checkout.mjs';

const { status } = spawnSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
  cwd: CHECKOUT,
  env: { ...process.env, ...TOOL_ENVIRONMENT },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
