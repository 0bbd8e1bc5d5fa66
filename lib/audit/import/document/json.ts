import { printParseErrorCode, visit } from 'jsonc-parser';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import type { Fields } from '../values';
import { positionOf, syntaxError, type ParsedDocument } from './syntax';

const CAUSES: Record<string, string> = {
  InvalidSymbol: 'this is not a JSON value; put text in straight double quotes',
  InvalidNumberFormat: 'a number is malformed',
  UnexpectedEndOfNumber: 'a number is malformed',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'more text follows the end; check for a bracket too many',
  UnexpectedEndOfComment: 'a comment is never closed',
  UnexpectedEndOfString: 'a quote is not closed on its line',
  InvalidUnicode: 'a backslash must be doubled, as in C:\\\\users',
  InvalidEscapeCharacter: 'a backslash must be doubled, as in C:\\\\Users',
  InvalidCharacter: 'a tab or other control character inside quotes must be escaped',
};

/** JSON with comments and trailing commas. A fragment is the inside of an object, without its braces. */
export function parseJson(written: string, isFragment = false): ParsedDocument {
  const text = isFragment ? `{${written}\n}` : written;
  const root: unknown[] = [];
  const open: (Fields | unknown[])[] = [root];
  const repeatedKeys = new Map<unknown, Set<string>>();
  let key = '';
  let count = 0;

  const add = (value: unknown) => {
    if (++count > IMPORT_LIMITS.values) throw pastLimit('values');
    const parent = open.at(-1) ?? root;
    if (Array.isArray(parent)) return void parent.push(value);
    if (Object.hasOwn(parent, key)) repeatedKeys.set(parent, (repeatedKeys.get(parent) ?? new Set<string>()).add(key));
    // Assigning would make `__proto__` the object's prototype, and drop it from a catalogue.
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: Fields | unknown[]) => {
    add(container);
    if (open.push(container) > IMPORT_LIMITS.nesting + 1) throw pastLimit('nesting');
  };

  visit(
    text,
    {
      onObjectBegin: () => begin({}),
      onArrayBegin: () => begin([]),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name) => void (key = name),
      onLiteralValue: add,
      onError: (code, offset, length) => {
        const name = printParseErrorCode(code);
        // Web pages indent with no-break spaces, and the parser carries on past them.
        if (name === 'InvalidSymbol' && /^[\s\u200b]+$/.test(text.slice(offset, offset + length))) return;
        throw syntaxError(
          'JSON',
          ...positionOf(written, offset - Number(isFragment)),
          CAUSES[name] ?? 'it cannot be read',
        );
      },
    },
    { allowTrailingComma: true },
  );
  return { value: root[0], repeatedKeys };
}
