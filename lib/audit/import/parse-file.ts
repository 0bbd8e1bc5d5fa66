import { decode } from './document/decode';
import { fencedBlocks } from './document/fences';
import { readDocument } from './document/read-document';
import { findEntries, refuseNoServers } from './formats/find-entries';
import { importEntries } from './import-entries';
import { IMPORT_LIMITS, pastLimit } from './limits';
import { withoutExtension } from './naming';
import type { ImportResult } from './result';

/**
 * The servers in a client config, a server.json or a saved catalogue. Pure. Local commands run in `projectFolder`,
 * where it is known.
 */
export function parseFile(bytes: Uint8Array, filename: string, projectFolder: string | null = null): ImportResult {
  if (bytes.length > IMPORT_LIMITS.bytes) throw pastLimit('bytes');
  const text = decode(bytes);
  const origin = { name: withoutExtension(filename) || null, projectFolder };
  const blocks = text.trimStart().startsWith('```') ? fencedBlocks(text) : [text];
  const entries = blocks.flatMap((block) => findEntries(readDocument(block, filename), origin));
  return entries.length > 0 ? importEntries(entries) : refuseNoServers(text);
}
