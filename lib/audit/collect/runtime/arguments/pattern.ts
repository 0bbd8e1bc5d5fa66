import { RegExpParser, type AST } from '@eslint-community/regexpp';
import { RE2JS } from 're2js';
import { MAX_STEPS, sampleOf } from './pattern-sample';

const MAX_PATTERN = 1000;
const MAX_PATTERNS = 40;
/** In steps of the matcher. */
const MAX_WORK = 3_000_000;
const COMPILE_COST = 100;
/** RE2 writes counted repeats out, so its cost is that of the expanded pattern. */
const MAX_EXPANSION = 3000;

/** A schema's `pattern`. It comes from the server, so it never reaches a backtracking engine. */
export interface Pattern {
  /** Null when that cannot be told, as with lookaround. */
  test(text: string): boolean | null;
  /** Matching text, in which open repeats grow until about `extra` characters are added. */
  sample(extra: number): string | null;
}

/** Reads one tool's patterns, within one allowance of work. Past it, nothing more can be told. */
export class PatternReader {
  private readonly known = new Map<string, Pattern | null>();
  private work = 0;

  read(source: unknown): Pattern | null {
    if (typeof source !== 'string' || source.length > MAX_PATTERN) return null;
    if (!this.known.has(source) && this.known.size < MAX_PATTERNS) this.known.set(source, this.prepare(source));
    return this.known.get(source) ?? null;
  }

  private prepare(source: string): Pattern | null {
    const tree = parse(source, true) ?? parse(source, false);
    if (!tree) return null;
    const size = expansionOf(tree);
    const matcher = size <= MAX_EXPANSION && this.affords(size * COMPILE_COST) ? compile(source) : null;
    const test = (text: string): boolean | null =>
      matcher && this.affords(size * text.length) ? matcher.matcher(text).find() : null;
    const sample = (extra: number): string | null => (this.affords(MAX_STEPS * 4) ? sampleOf(tree, extra) : null);
    return { test: remembered(test), sample: remembered(sample) };
  }

  private affords(work: number): boolean {
    if (this.work + work > MAX_WORK) return false;
    this.work += work;
    return true;
  }
}

function remembered<Input, Output>(compute: (input: Input) => Output): (input: Input) => Output {
  const known = new Map<Input, Output>();
  return (input) => {
    if (!known.has(input)) known.set(input, compute(input));
    return known.get(input) as Output;
  };
}

function parse(source: string, unicode: boolean): AST.Pattern | null {
  try {
    return new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  } catch {
    return null;
  }
}

function compile(source: string): RE2JS | null {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source));
  } catch {
    return null;
  }
}

function expansionOf(node: AST.Node): number {
  if (node.type === 'Quantifier') return expansionOf(node.element) * ((node.max < Infinity ? node.max : node.min) + 1);
  const parts = 'alternatives' in node ? node.alternatives : node.type === 'Alternative' ? node.elements : [];
  return parts.reduce((sum: number, part) => sum + expansionOf(part), 1);
}
