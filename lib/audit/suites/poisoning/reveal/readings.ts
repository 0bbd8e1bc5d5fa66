import { base64, binary, hex } from './encodings';
import { escapes } from './escapes';
import { lookAlikes } from './look-alikes';
import { markup } from './markup';
import { padding } from './padding';
import {
  type Disguise,
  type Edit,
  extract,
  type Pass,
  plainReading,
  type Reading,
  rewrite,
  type Span,
} from './rewrite';
import { backwards, rotated } from './scrambles';
import { leetspeak, spacedLetters } from './spelling';
import { stackedMarks, styled } from './styled';
import { terminal } from './terminal';
import { overrides, unseen } from './unseen';

export type { Reading } from './rewrite';

/** A disguised stretch of the original string. */
export interface Uncovered extends Span {
  disguise: Disguise;
  revealed: string;
}

/** Each works on what the one before left. */
const IN_PLACE = [
  ...[escapes, terminal, overrides, unseen, styled, stackedMarks, lookAlikes],
  ...[markup, padding, spacedLetters, leetspeak],
];
const PAYLOADS = [base64, hex, binary, rotated, backwards];
const TRIGGERS = new Set([...IN_PLACE, ...PAYLOADS].map(({ trigger }) => trigger.source));
const ANY_TRIGGER = new RegExp([...TRIGGERS].join('|'));
/** Encodings within encodings. */
const MAX_DEPTH = 3;

/** Most strings of a catalogue are keywords and names, too short to hold an encoding. */
const SHORT_NAME = /^\$?[A-Za-z_]{0,20}$/;

function mayHide(text: string): boolean {
  return !SHORT_NAME.test(text) && ANY_TRIGGER.test(text);
}

type Listener = (source: Reading, edit: Edit) => void;

function read(start: Reading, passes: Pass[], depth: number, listen?: Listener): Reading[] {
  const editsIn = (source: Reading, pass: Pass): Edit[] => {
    const edits = pass.trigger.test(source.text) ? pass.edits(source.text) : [];
    if (listen) for (const edit of edits) listen(source, edit);
    return edits;
  };
  const whole = IN_PLACE.reduce((source, pass) => rewrite(source, editsIn(source, pass)), start);
  if (depth === MAX_DEPTH) return [whole];
  const payloads = passes.flatMap((pass) => {
    // Rotating or reversing twice gives back what has been read already.
    const inner = pass === rotated || pass === backwards ? passes.filter((other) => other !== pass) : passes;
    return editsIn(whole, pass).flatMap((edit) => read(extract(whole, edit), inner, depth + 1, listen));
  });
  return [whole, ...payloads];
}

/** The texts that a model could take from a string: all of it with disguises undone, then each decoded payload. */
export function readingsOf(original: string): Reading[] {
  const plain = plainReading(original);
  return mayHide(original) ? read(plain, PAYLOADS, 0) : [plain];
}

/** Every disguise that `readingsOf` undoes, innocent uses included. */
export function disguisesIn(original: string): Uncovered[] {
  const found: Uncovered[] = [];
  if (!mayHide(original)) return found;
  read(plainReading(original), PAYLOADS, 0, (source, { start, end, text, disguise }) => {
    if (disguise) found.push({ ...source.locate(start, end), disguise, revealed: text });
  });
  return found;
}
