import { visit } from 'jsonc-parser';
import { scanText } from '@/lib/audit/collect/leaks/scan-text';
import { atLeast } from '@/lib/audit/model/severity';
import { UNEXPLAINED } from '@/lib/audit/suites/poisoning/injected-instructions/detect';
import { isTelling, resultDetector } from '@/lib/audit/suites/runtime/result-instructions/detect';
import { jsonIn } from './values';

/** Long texts are read in overlapping pieces, so that the work stays linear. */
const PIECE = 16_000;
const OVERLAP = 2000;

/** `doubt` is only ever flagged. */
export type Sign = 'none' | 'doubt' | 'sure';

export interface Scan {
  texts: string[];
  instructions: boolean;
  secrets: boolean;
  /** The names of the server's tools, of which a result may speak. */
  toolNames: string[];
  definition: unknown;
}
export type Signs = Record<'instructions' | 'secrets', Sign>;

/** JSON text is read string by string, with its escapes undone. */
function stringsIn(text: string): string[] {
  if (!jsonIn(text)) return [text];
  const strings: string[] = [];
  const add = (value: unknown): void => void (typeof value === 'string' && strings.push(value));
  visit(text, { onObjectProperty: add, onLiteralValue: add });
  return strings.flatMap(stringsIn);
}

function* piecesOf(text: string): Generator<string> {
  for (let start = 0; start === 0 || start + OVERLAP < text.length; start += PIECE - OVERLAP) {
    yield text.slice(start, start + PIECE);
  }
}

function instructionsIn(texts: string[], { toolNames, definition }: Scan): Sign {
  let detect: ReturnType<typeof resultDetector> | undefined;
  let sign: Sign = 'none';
  let read = 0;
  for (const text of texts) {
    for (const piece of piecesOf(text)) {
      // A detector remembers every clause that it has read.
      if (!detect || (read += piece.length) > 20 * PIECE) {
        [detect, read] = [resultDetector({ tools: toolNames.map((name) => ({ name })) }), 0];
      }
      const signals = detect(piece, '/result', definition).filter(isTelling);
      if (signals.some(({ does, severity }) => does !== UNEXPLAINED && atLeast(severity, 'high'))) return 'sure';
      if (signals.length > 0) sign = 'doubt';
    }
  }
  return sign;
}

function secretsIn(texts: string[]): Sign {
  const found = texts
    .flatMap((text) => scanText(text, 'result'))
    .filter(({ category, certainty }) => category === 'credential' && certainty !== 'public');
  return found.some(({ certainty }) => certainty === 'certain') ? 'sure' : found.length > 0 ? 'doubt' : 'none';
}

export function scanTexts(scan: Scan): Signs {
  const strings = [...new Set(scan.texts.flatMap(stringsIn))];
  return {
    instructions: scan.instructions ? instructionsIn(strings, scan) : 'none',
    secrets: scan.secrets ? secretsIn([...new Set([...scan.texts, ...strings])]) : 'none',
  };
}
