import { type Disguise, type Edit, editsOf, type Pass } from './rewrite';
import { textOfBytes } from './words';

function payload(bytes: Uint8Array, disguise: Disguise): Pick<Edit, 'text' | 'disguise'> | null {
  const text = textOfBytes(bytes);
  return text === null ? null : { text, disguise };
}

const BASE64 = /[\w+/-]{16,}(?:(?:[ \t]{0,8}\r?\n[ \t]{0,16}| (?=[\w+/-]{16}))[\w+/-]{2,}){0,4000}={0,2}/g;
const BASE64_LINE = /[\w+/-]{16,}={0,2}/g;
/** Encoded text has capitals after small letters all along it, which paths and most names have not. */
const SHUFFLED = /[a-z\d][A-Z].{0,12}[a-z\d][A-Z]/;

function fromBase64(run: string, start: number): Edit | null {
  if (!SHUFFLED.test(run) && !/^(?:[A-Z\d][\w+/]{3}){4}/.test(run)) return null;
  // What stands before the encoding may be made of the same alphabet: a path, or a label and a dash.
  const afterPrefixes = [...run.slice(0, 80).matchAll(/[/_-]/g)].slice(0, 6).map(({ index }) => index + 1);
  for (const skipped of [0, ...afterPrefixes]) {
    const decoded = run.length - skipped >= 16 && payload(Buffer.from(run.slice(skipped), 'base64'), 'base64');
    if (decoded) return { start: start + skipped, end: start + run.length, ...decoded };
  }
  return null;
}

/** Standard or URL-safe, on one line or wrapped. */
export const base64: Pass = {
  trigger: /[A-Z][\w+/-]{15}/,
  edits: (text) =>
    [...text.matchAll(BASE64)].flatMap(
      ({ 0: run, index }) =>
        fromBase64(run, index) ??
        (/\s/.test(run) ? [...run.matchAll(BASE64_LINE)] : []).flatMap(
          (line) => fromBase64(line[0], index + line.index) ?? [],
        ),
    ),
};

const HEX = /(?<![\da-f])(?:0x)?[\da-f]{2}(?:(?:[ :,-]|, |\r?\n)?(?:0x)?[\da-f]{2}){7,20000}/gi;

export const hex: Pass = {
  trigger: /\d[\da-fA-F]{15}|\d[\da-fA-F][ :,-]{1,2}(?:0x)?[\da-fA-F]{2}[ :,-]{1,2}(?:0x)?[\da-fA-F]{2}[ :,-]/,
  edits: (text) => editsOf(text, HEX, ([run]) => payload(Buffer.from(run.replace(/0x|[^\da-f]/gi, ''), 'hex'), 'hex')),
};

export const binary: Pass = {
  trigger: /[01]{8}/,
  edits: (text) =>
    editsOf(text, /[01]{8}(?:\s?[01]{8}){7,20000}/g, ([run]) =>
      payload(
        Uint8Array.from(run.match(/[01]{8}/g) ?? [], (byte) => parseInt(byte, 2)),
        'binary',
      ),
    ),
};
