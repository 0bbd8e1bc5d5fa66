// Runs before anything is installed, so it imports only Node's own modules.
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));

/** Turns telemetry off, and gives Prisma a placeholder so that it does not download its native schema engine. */
export const TOOL_ENVIRONMENT = {
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};
