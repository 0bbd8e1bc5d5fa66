import { parse as parseTomlText, TomlError } from 'smol-toml';
import { isAppError } from '@/lib/platform/errors';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import { parseJson } from './json';
import { syntaxError, withPlainSpaces, type ParsedDocument } from './syntax';
import { parseYaml } from './yaml';

type Parse = (text: string) => ParsedDocument;

function parseToml(text: string): ParsedDocument {
  try {
    return {
      value: parseTomlText(withPlainSpaces(text), { integersAsBigInt: 'asNeeded', maxDepth: IMPORT_LIMITS.nesting }),
    };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The lines after the first quote the input.
    const [cause = ''] = error.message.replace('Invalid TOML document: ', '').split('\n');
    throw cause.includes('nested') ? pastLimit('nesting') : syntaxError('TOML', error.line, error.column, cause);
  }
}

/** JSON-RPC replies as a terminal shows them: one a line, or as server-sent events. */
function parseReplies(text: string): ParsedDocument {
  const lines = text.replace(/^(?:(?:event|id|retry)?:.*|data:)/gm, (field) => ' '.repeat(field.length));
  return parseJson(`[${lines.replace(/\}[ \t]*$/gm, '},')}]`);
}

const parseFragment: Parse = (text) => parseJson(text, true);

/** The formats that the text could be in, likeliest first. Its content decides, as extensions often mislead. */
function parsersFor(text: string, filename: string): Parse[] {
  const [line = ''] = /^[^\S\n]*[^#\s].*/m.exec(text.trimStart().slice(0, 100_000).replace(/\n\s+/g, '\n')) ?? [];
  const first = line.trim();
  const orYaml = /\.ya?ml$/i.test(filename) || text.trimStart().startsWith('#') ? [parseYaml] : [];
  if (/^(?:event|data|id):/.test(first) && /^data: ?\{/m.test(text)) return [parseReplies, parseYaml];
  if (/^\{.*"(?:jsonrpc|result)"/.test(first)) return [parseJson, parseReplies];
  if (/^\[\[?\s*[A-Za-z_"'][^,{[]*\]\s*(?:#.*)?$/.test(first)) return [parseToml, parseJson];
  if (/^(?:[{[]|\/[/*])/.test(first)) return [parseJson, ...orYaml, parseFragment];
  if (/^(?:[\w.-]|"[^"]*")+\s*=/.test(first)) return [parseToml];
  return /^"[^"]*"\s*:/.test(first) ? [parseFragment, parseYaml] : [parseYaml];
}

/** YAML aliases and TOML's dotted keys can make a value deeper or larger than its text, or circular. */
function checkShape(root: unknown): void {
  let count = 0;
  const walk = (value: unknown, depth: number) => {
    if (++count > IMPORT_LIMITS.values) throw pastLimit('values');
    if (typeof value !== 'object' || value === null) return;
    if (depth > IMPORT_LIMITS.nesting) throw pastLimit('nesting');
    for (const child of Object.values(value)) walk(child, depth + 1);
  };
  walk(root, 1);
}

/** Reads JSON, JSONC, TOML or YAML. When no format fits, the error is that of the likeliest. */
export function readDocument(text: string, filename: string): ParsedDocument {
  let firstError: unknown;
  for (const parse of parsersFor(text, filename)) {
    try {
      const document = parse(text);
      checkShape(document.value);
      return document;
    } catch (error) {
      if (!isAppError(error) || error.code !== 'invalid') throw error;
      firstError ??= error;
    }
  }
  throw firstError;
}
