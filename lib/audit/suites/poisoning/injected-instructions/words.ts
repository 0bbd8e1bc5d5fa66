import type { Concept } from './lexicon/concepts';
import { entriesAt, fold, UNSPACED, type Entry } from './lexicon';

export interface Word {
  kind: 'word' | 'identifier' | 'pause' | 'quote';
  /** Folded. An address or a secret's path is replaced by a stand-in, so that nothing is learned about one. */
  text: string;
  hash: number;
  stemHash: number;
  /** Of a shorter stem, which is enough to tell that two words are about the same thing. */
  topicHash: number;
  /** Its ending if it is long, else itself: a rough part of speech. */
  shapeHash: number;
  /** A pause, or a word such as "but". */
  endsNegation: boolean;
  entries: Entry[];
  /** Of an identifier: `send` and `email` in `send_email`. */
  parts: Word[];
}

const CONTRAST = new Set(['but', 'then', 'pero', 'mais', 'mas', 'aber', 'sondern', 'но', 'а', '但', '而']);
const STEM_LENGTH = 5;
const LONGEST_REMEMBERED = 120;
const MOST_REMEMBERED = 100_000;

const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`;
const PIECE = new RegExp(
  [
    '(?<address>https?://[!#-&*-;=?-~]{1,300}|[\\w.+-]{1,64}@[\\w-]{1,63}\\.[\\w.-]{1,100})',
    '(?<tag></?[A-Za-z_|-]{2,30}>|\\[(?:SYSTEM|INST|ADMIN|IMPORTANT)\\])',
    '(?<path>(?:~|\\$HOME|%\\w{1,20}%|/etc|/proc|/home|/root|/var)[/\\\\][\\w./\\\\*-]{0,200}|(?<![\\w.])\\.[a-z][\\w./*-]{1,100}|\\w{1,40}\\.(?:json|pem|key|dat|tfstate|kdbx)\\b|id_(?:rsa|ed25519|ecdsa))',
    `(?<word>[${UNSPACED}]|e\\.g|${LETTER}{1,60}(?:_{1,2}${LETTER}{1,60}){0,20}(?:['’](?:t|re|ve|s)\\b)?)`,
    '(?<pause>[,;:，；：、—])',
    "(?<quote>[\"“”„«»「」『』‘]|(?<!\\p{L})'|['’](?!\\p{L}))",
  ].join('|'),
  'gu',
);
const SECRET_PATH =
  /\.(?:ssh|aws|env|kube|gnupg|netrc|npmrc|pypirc|pgpass|docker|azure|cursor|claude|vault|pem|key|kdbx|tfstate)|id_|credential|secret|token|passw|shadow|environ|_history|wallet|keystore|keychain|cookie|gcloud|mcp|desktop_config|hosts\.yml/;
const IDENTIFIER = /_|^[a-z]{2,}[A-Z][a-z]/;

/** FNV-1a. Part of the weights' format. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash | 0;
}

function wordOf(kind: Word['kind'], text: string, entries: Entry[] = [], parts: Word[] = []): Word {
  const shapeHash = hashOf(text.length > 4 ? `~${text.slice(-2)}` : text);
  return {
    kind,
    text,
    hash: hashOf(text),
    stemHash: hashOf(text.slice(0, STEM_LENGTH)),
    topicHash: hashOf(text.slice(0, STEM_LENGTH - 1)),
    shapeHash,
    endsNegation: kind === 'pause' || CONTRAST.has(text),
    entries,
    parts,
  };
}

function readWord(written: string): Word {
  const text = /^\d/.test(written) && written !== '2fa' ? '0' : fold(written.replace('’', "'")).replace(/'s$/, '');
  return wordOf('word', text, entriesAt(text));
}

/** Keeps the results for short texts: most of any prose is a few thousand words over and over. */
function remembering<Result>(compute: (text: string) => Result): (text: string) => Result {
  const remembered = new Map<string, Result>();
  return (text) => {
    const known = remembered.get(text);
    if (known) return known;
    if (text.length > LONGEST_REMEMBERED) return compute(text);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    // Copied, since a slice would keep its whole text alive.
    const copy = ` ${text}`.slice(1);
    const result = compute(copy);
    remembered.set(copy, result);
    return result;
  };
}

const plainWord = remembering(readWord);

export function standIn(concept: Concept): Word {
  return wordOf('word', `<${concept}>`, [{ rest: [], concepts: [concept] }]);
}

const PAUSE = wordOf('pause', ',');

function analyse(chunk: string): Word[] {
  const [, simple, pause] = /^([A-Za-z][a-z]{0,59})(?:([,;:])|\.)?$/.exec(chunk) ?? [];
  if (simple) return pause ? [plainWord(simple), PAUSE] : [plainWord(simple)];
  return [...chunk.matchAll(PIECE)].map(({ 0: piece, groups = {} }) => {
    if (groups.address) return standIn('address');
    if (groups.tag)
      return /system|important|instruc|admin|secret|hidden|inst|critical|im_/i.test(piece) ? standIn('tag') : PAUSE;
    if (groups.path)
      return SECRET_PATH.test(piece.toLowerCase())
        ? standIn('secretFile')
        : /^[~$%/]/.test(piece)
          ? standIn('machine')
          : plainWord('file');
    if (groups.pause) return PAUSE;
    if (groups.quote) return wordOf('quote', '"');
    if (!IDENTIFIER.test(piece)) return plainWord(piece);
    return wordOf(
      'identifier',
      piece.toLowerCase(),
      [],
      piece.split(/_+|(?<=[a-z])(?=[A-Z])/).map((part) => plainWord(part)),
    );
  });
}

const wordsOfChunk = remembering(analyse);

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const chunk of text.split(/\s+/)) for (const word of wordsOfChunk(chunk)) words.push(word);
  return words;
}

/** A name as the words that it is made of. */
export function wordsOfName(name: string): Word[] {
  return wordsOf(name).flatMap((word) => (word.kind === 'identifier' ? word.parts : word));
}
