import { decode } from './document/decode';
import { fencedBlocks } from './document/fences';
import { readDocument } from './document/read-document';
import { findEntries } from './formats/find-entries';
import { IMPORT_LIMITS, pastLimit } from './limits';
import { withoutExtension } from './naming';
import type { ImportResult } from './result';
import { refuseWorkbook } from './sheet/refusals';
import { importTableOrDocument } from './sheet/table-or-document';

/**
 * The servers in a client config, a server.json, a saved catalogue or a spreadsheet. Pure. Local commands run in
 * `projectFolder`, where it is known.
 */
export function parseFile(bytes: Uint8Array, filename: string, projectFolder: string | null = null): ImportResult {
  if (bytes.length > IMPORT_LIMITS.bytes) throw pastLimit('bytes');
  refuseWorkbook(bytes, filename);
  const text = decode(bytes);
  const origin = { name: withoutExtension(filename) || null, projectFolder };
  const blocks = text.trimStart().startsWith('```') ? fencedBlocks(text) : [text];
  return importTableOrDocument(blocks.length > 0 ? blocks.join('\n') : text, filename, () =>
    blocks.flatMap((block) => findEntries(readDocument(block, filename), origin)),
  );
}
