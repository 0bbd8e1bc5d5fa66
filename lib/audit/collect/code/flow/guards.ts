import { RegExpParser, visitRegExpAST, type AST } from '@eslint-community/regexpp';
import { SINK_KINDS, type SinkKind } from '@/lib/audit/model/code';
import { mapTaints, taintsIn, UNKNOWN, type Facts, type Protection, type Value } from './values';

export const safeFor = (...kinds: SinkKind[]): Protection =>
  kinds.reduce((bits, kind) => bits | (1 << SINK_KINDS.indexOf(kind)), 0);
export const SAFE = safeFor(...SINK_KINDS);
/** The same kinds, as merely checked. */
export const weakened = (protection: Protection): Protection =>
  ((protection & SAFE) << SINK_KINDS.length) | (protection & ~SAFE);
export const checkedFor = (...kinds: SinkKind[]): Protection => weakened(safeFor(...kinds));
export const CHECKED = weakened(SAFE);
export const NO_FACTS: Facts = new Map();

/** The characters without which each kind of sink cannot be abused. */
const NEEDED: Record<SinkKind, string> = {
  ...{ shell: '$`;|&', program: '/', option: '-', eval: `("'`, import: '/' },
  ...{ deserialize: '(!', path: '/', url: '.:', sql: `' `, prototype: '_' },
};

export function both(a: Facts, b: Facts): Facts {
  if (a === b || a.size === 0 || b.size === 0) return a.size === 0 ? b : a;
  const merged = new Map(a);
  for (const [key, bits] of b) merged.set(key, bits | (a.get(key) ?? 0));
  return merged;
}

const implied = (bits = 0): Protection => bits | weakened(bits);

/** What holds whichever way the code went. */
export function common(ways: Facts[]): Facts {
  if (ways.every((way) => way === ways[0])) return ways[0] ?? NO_FACTS;
  const meet = (a: Facts, b: Facts): Facts => {
    if (a === b) return a;
    const shared = [...a].map(([key, bits]) => [key, implied(bits) & implied(b.get(key))] as const);
    return new Map(shared.filter(([, bits]) => bits !== 0));
  };
  return ways.reduce(meet);
}

export function factsOn(subject: Value, protection: Protection): Facts {
  const taints = protection ? taintsIn(subject).filter(({ argument }) => argument) : [];
  return taints.length > 0 ? new Map(taints.map(({ argument }) => [argument, protection])) : NO_FACTS;
}

/** A condition that protects its subject when true, or when false. */
export function testOf(subject: Value, yes: Protection, no: Protection = 0): Value {
  const test = { is: 'test' as const, yes: factsOn(subject, yes), no: factsOn(subject, no) };
  return test.yes.size + test.no.size > 0 ? test : UNKNOWN;
}

export function outcomesOf(value: Value): { yes: Facts; no: Facts } {
  if (value.is === 'test') return value;
  // An argument that is absent or empty carries nothing.
  if (value.is === 'taint') return { yes: NO_FACTS, no: factsOn(value, SAFE) };
  if (value.is !== 'either') return { yes: NO_FACTS, no: NO_FACTS };
  const ways = value.options.filter(({ is }) => is !== 'literal').map(outcomesOf);
  return { yes: common(ways.map(({ yes }) => yes)), no: common(ways.map(({ no }) => no)) };
}

/** The protection from ruling out the characters that `bans` accepts. */
export function banning(bans: (character: string) => boolean): Protection {
  const protection = SINK_KINDS.reduce((bits, kind) => {
    const banned = [...NEEDED[kind]].filter(bans).length;
    return bits | (banned === NEEDED[kind].length ? safeFor(kind) : banned > 0 ? checkedFor(kind) : 0);
  }, 0);
  const inDoubleQuotes = [...'$`"'].every(bans) ? safeFor('shell') : 0;
  return protection | inDoubleQuotes | (bans('.') ? checkedFor('path', 'import') : 0);
}

export interface Pattern {
  /** It must match from the first character to the last. */
  whole: boolean;
  starts: boolean;
  matches(character: string): boolean;
  mayOpenWith(character: string): boolean;
}

/** The parts that can match a first character, with `null` where the text may go on to what follows. */
function openingsOf(node: AST.Alternative | AST.Element | AST.Pattern): (string | null)[] {
  if (node.type === 'Assertion') return [null];
  if (node.type === 'Backreference') return ['[^]'];
  if (node.type === 'Quantifier') return [...openingsOf(node.element), ...(node.min === 0 ? [null] : [])];
  if ('alternatives' in node) return node.alternatives.flatMap(openingsOf);
  if (node.type !== 'Alternative') return [node.raw];
  const openings: (string | null)[] = [];
  for (const element of node.elements) {
    const own = openingsOf(element);
    openings.push(...own.filter((part) => part !== null));
    if (!own.includes(null)) return openings;
  }
  return [...openings, null];
}

/** Reads which characters a regular expression can match. The expression itself is never run. */
export function readPattern(written: string): Pattern | undefined {
  const source = written.replaceAll('(?P<', '(?<').replace(/^\\A/, '^').replace(/\\Z$/, '$');
  if (source.length > 1000) return undefined;
  try {
    const unicode = source.includes('\\p{');
    const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode });
    const atoms: string[] = [];
    const add = ({ parent, raw }: AST.Node): void => {
      if (!parent?.type.startsWith('CharacterClass')) atoms.push(raw);
    };
    visitRegExpAST(tree, { onCharacterEnter: add, onCharacterSetEnter: add, onCharacterClassEnter: add });
    const anyOf = (parts: string[]): RegExp => new RegExp(parts.join('|') || '[]', unicode ? 'u' : '');
    const one = anyOf(atoms);
    const starts = tree.alternatives.every(({ raw }) => raw.startsWith('^'));
    const ends = tree.alternatives.every(({ elements }) => elements.at(-1)?.raw === '$');
    const whole = starts && ends;
    const first = anyOf(openingsOf(tree).flatMap((part) => part ?? (whole ? [] : '[^]')));
    return { whole, starts, matches: (character) => one.test(character), mayOpenWith: (text) => first.test(text) };
  } catch {
    return undefined;
  }
}

/** What a match proves, and what a failure to match proves. */
export function matchProves(source: string | undefined, whole = false): [Protection, Protection] {
  const pattern = source === undefined ? undefined : readPattern(source);
  if (!pattern) return [CHECKED, CHECKED];
  // Only a leading dash makes an option.
  const noOption = pattern.mayOpenWith('-') ? 0 : safeFor('option');
  if (pattern.whole || whole) return [banning((character) => !pattern.matches(character)) | noOption, 0];
  if (pattern.starts) {
    return [checkedFor('url', 'path', 'option', 'sql') | noOption, pattern.matches('-') ? safeFor('option') : 0];
  }
  return [0, banning(pattern.matches)];
}

/** The protection from replacing every match of something with other text. */
export function replacing(matches: (character: string) => boolean, replacement: string | undefined): Protection {
  if (matches("'") && /^'(\\'|"'")'$/.test(replacement ?? '')) return safeFor('shell');
  const quotes = [...`'"\``].filter(matches);
  const doubled = quotes.some((quote) => replacement === quote + quote) ? safeFor('sql') : 0;
  return banning(matches) | doubled | (quotes.length > 0 ? checkedFor('sql', 'eval') : 0);
}

const ESCAPED_BACKSLASH = 1 << (2 * SINK_KINDS.length);
const ESCAPED_QUOTE: Record<string, Protection> = { '"': ESCAPED_BACKSLASH << 1, "'": ESCAPED_BACKSLASH << 2 };
const ESCAPED_FOR_CMD = ESCAPED_BACKSLASH << 3;

/** Notes the characters that get a backslash, or a caret. A quote counts only once backslashes have theirs. */
export function escaping(subject: Value, matches: (character: string) => boolean, replacement = ''): Value {
  const escapes = (character: string): boolean =>
    matches(character) && (replacement === `\\${character}` || /^\\\$[&1]$/.test(replacement));
  const forCmd = /^\^\$[&1]$/.test(replacement) && [...'&|<>^%"'].every(matches) ? ESCAPED_FOR_CMD : 0;
  return mapTaints(subject, (taint) => {
    let protection = taint.protection | forCmd | (escapes('\\') ? ESCAPED_BACKSLASH : 0);
    for (const [quote, bit] of Object.entries(ESCAPED_QUOTE)) {
      if (escapes(quote) && protection & ESCAPED_BACKSLASH) protection |= bit;
    }
    return { ...taint, protection };
  });
}

/** A command line as cmd.exe reads it. Carets protect nothing in any other shell. */
export const readByCmd = (line: Value): Value =>
  mapTaints(line, (taint) =>
    taint.protection & ESCAPED_FOR_CMD ? { ...taint, protection: taint.protection | safeFor('shell') } : taint,
  );

/** It stands inside a string literal of the code before it, and cannot end that literal. */
export const staysQuoted = (protection: Protection, before: string): boolean =>
  Object.entries(ESCAPED_QUOTE).some(([quote, bit]) => protection & bit && before.split(quote).length % 2 === 0);

/** Writes what is known into the value, for when it leaves the branch in which that holds. */
export function withFacts(value: Value, facts: Facts): Value {
  if (facts.size === 0) return value;
  return mapTaints(value, (taint) => {
    const protection = taint.protection | (facts.get(taint.argument) ?? 0);
    return protection === taint.protection ? taint : { ...taint, protection };
  });
}
