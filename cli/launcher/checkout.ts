import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const NEXT_CLI = join(CHECKOUT, 'node_modules/next/dist/bin/next');
export const PRISMA_CLI = join(CHECKOUT, 'node_modules/prisma/build/index.js');

/** Turns telemetry off, and gives Prisma a placeholder so that it does not download its native schema engine. */
export const TOOL_ENVIRONMENT = {
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};
