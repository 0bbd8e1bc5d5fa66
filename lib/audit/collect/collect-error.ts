import type { CollectionFailure } from '@/lib/audit/model/snapshot';
import { messageOf } from '@/lib/platform/errors';

/** A fault of the server or its settings. `collect` redacts and bounds it on the way out. */
export class CollectError extends Error {
  override name = 'CollectError';

  constructor(
    readonly code: CollectionFailure['code'],
    message: string,
    /** What the server or npm printed. */
    readonly output = '',
  ) {
    super(message);
  }
}

/** Anything that a server can make a library throw counts as its breach of the protocol. */
export function asCollectError(error: unknown): CollectError {
  if (error instanceof CollectError) return error;
  return new CollectError('protocol', 'The server did not answer as the MCP protocol requires.', messageOf(error));
}
