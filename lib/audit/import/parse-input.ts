import { tidy } from './document/decode';
import { fencedBlocks } from './document/fences';
import { readDocument } from './document/read-document';
import { refuse, type Entry } from './draft';
import { findEntries } from './formats/find-entries';
import { typedEntries } from './formats/typed-lines';
import { IMPORT_LIMITS, pastLimit } from './limits';
import type { ImportResult } from './result';
import { importTableOrDocument } from './sheet/table-or-document';
import { findUnnamedTable } from './sheet/unnamed-table';

/** How a JSON, TOML or YAML config, or a piece of one, begins. */
const CONFIG_START = /^(?:[{[]|\/[/*]|---|- |"[^"]*"\s*:|(?!(?:npm|pypi|oci|git|a2a): +\S)[\w.-]+(?::(?:\s|$)| += ))/;

function entriesOf(text: string): Entry[] {
  const firstLine = text.split('\n').find((line) => /^\s*[^#\s]/.test(line)) ?? '';
  if (!CONFIG_START.test(firstLine.trim())) {
    // Any line reads as some command, so pasted cells have to be told apart first.
    return findUnnamedTable(text)?.rows.length ? [] : typedEntries(text);
  }
  return findEntries(readDocument(text, ''), { name: null, projectFolder: null });
}

/** The servers in whatever a person typed or pasted: a URL, a package, a launch command, a config or cells. Pure. */
export function parseInput(text: string): ImportResult {
  if (Buffer.byteLength(text) > IMPORT_LIMITS.bytes) throw pastLimit('bytes');
  const input = tidy(text);
  if (!input.trim()) refuse('Give a URL, a package name, a launch command or a config.');
  const blocks = fencedBlocks(input);
  const unquoted = /^\s*`+([^`]+)`+\s*$/.exec(input)?.[1];
  const parts = blocks.length > 0 && !unquoted?.match(/^[^\n]+$/) ? blocks : [unquoted ?? input];
  return importTableOrDocument(parts.join('\n'), '', () => parts.flatMap(entriesOf));
}
