import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
/** In an installed package, CHECKOUT is its dist/: built already, with no sources, and never written to. */
export const IS_PACKAGED = !existsSync(fileURLToPath(import.meta.url));
export const NEXT_CLI = createRequire(import.meta.url).resolve('next/dist/bin/next');
export const PRISMA_CLI = join(CHECKOUT, 'node_modules/prisma/build/index.js');

/** Turns telemetry off, and gives Prisma a placeholder so that it does not download its native schema engine. */
export const TOOL_ENVIRONMENT = {
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};
