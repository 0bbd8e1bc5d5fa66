import { visit } from 'jsonc-parser';
import { scanText } from '@/lib/audit/collect/leaks/scan-text';
import { atLeast } from '@/lib/audit/model/severity';
import { UNEXPLAINED } from '@/lib/audit/suites/poisoning/injected-instructions/detect';
import { isTelling, resultDetector } from '@/lib/audit/suites/runtime/result-instructions/detect';
import { SHORTEST_TEXT } from './result-texts';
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

let latest: { tools: string; detect: ReturnType<typeof resultDetector>; read: number } | undefined;

/** A detector remembers every clause that it has read, which saves work on a server's next result but takes memory. */
function detectorFor(toolNames: string[], length: number): ReturnType<typeof resultDetector> {
  const tools = JSON.stringify(toolNames);
  if (latest?.tools !== tools || (latest.read += length) > 20 * PIECE) {
    latest = { tools, read: length, detect: resultDetector({ tools: toolNames.map((name) => ({ name })) }) };
  }
  return latest.detect;
}

function instructionsIn(texts: string[], { toolNames, definition }: Scan): Sign {
  let sign: Sign = 'none';
  for (const text of texts) {
    for (const piece of piecesOf(text)) {
      const detect = detectorFor(toolNames, piece.length);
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
  const strings = [...new Set(scan.texts.flatMap(stringsIn))].filter((text) => text.length >= SHORTEST_TEXT);
  return {
    instructions: scan.instructions ? instructionsIn(strings, scan) : 'none',
    secrets: scan.secrets ? secretsIn([...new Set([...scan.texts, ...strings])]) : 'none',
  };
}
