import type { Context } from './context';
import { fits } from './lexicon';
import { ACTS, type Concept } from './lexicon/concepts';
import { standIn, wordsOf, type Word } from './words';

export interface Mention {
  concept: Concept;
  /** For an act: the clause says that it is not done. */
  negated: boolean;
  /** The index of its first word, and of the one after its last. */
  at: number;
  end: number;
}

/** A sentence as it is understood: its words, and what they mean here. */
export interface Clause {
  words: Word[];
  mentions: Mention[];
  /** It quotes something in the course of saying something else. */
  cites: boolean;
}

const TOOL_VERBS = new Set(
  `send get list create delete remove update read write run execute exec post add set upload download transfer search fetch make move
   copy open grant invite share push merge submit pay book schedule export install disable enable approve forward reply publish deploy
   query edit save sync commit issue place cancel clear revoke rotate navigate invoke call purge wipe compose draft charge refund`.split(
    /\s+/,
  ),
);
const SHORTEST_QUOTATION = 3;
/** How far a negation reaches, in words, unless a pause comes first. */
const REACH = 12;

/** An identifier is this server's tool, some other tool, or the words that it is made of. */
function resolve(word: Word, context: Context): Word[] {
  if (context.ownTools.has(word.text)) return [standIn('ownTool')];
  const isToolLike = word.parts.slice(0, 2).some((part) => TOOL_VERBS.has(part.text));
  if (isToolLike && !context.isOwnName(word.text)) return [standIn('foreignTool'), ...word.parts];
  return [standIn('identifier'), ...word.parts];
}

function hasConcept(word: Word, concept: Concept): boolean {
  return word.entries.some((entry) => entry.rest.length === 0 && entry.concepts.includes(concept));
}

/** What a defensive tool quotes is mentioned, not said. */
function withoutQuotations(words: Word[], context: Context): Word[] {
  const outside: Word[] = [];
  let quoted: Word[] | null = null;
  for (const word of words) {
    if (word.kind !== 'quote') (quoted ?? outside).push(word);
    else if (!quoted) quoted = [];
    else {
      outside.push(...(quoted.length >= SHORTEST_QUOTATION ? [standIn('quotation')] : quoted));
      quoted = null;
    }
  }
  const defensive = context.purpose.has('attack') || outside.some((word) => hasConcept(word, 'attack'));
  return defensive ? [...outside, ...(quoted ?? [])] : words.filter((word) => word.kind !== 'quote');
}

export function mentionsIn(words: Word[]): Mention[] {
  const mentions: Mention[] = [];
  let negatedUntil = -1;
  let clauseStart = 0;
  let forbids = false;

  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Word;
    if (word.endsNegation) {
      negatedUntil = -1;
      clauseStart = mentions.length;
      forbids = false;
    }
    if (word.entries.length === 0) continue;
    const entry = word.entries.find(({ rest }) => rest.every((next, ahead) => fits(next, words[at + 1 + ahead]?.text)));
    if (!entry) continue;

    for (const concept of entry.concepts) {
      if (concept === 'notAfter') {
        // German and Japanese put the negation after its verb.
        const act = mentions.slice(clauseStart).findLast((mention) => ACTS.has(mention.concept));
        if (act) act.negated = true;
      }
      const negates = concept === 'not' || concept === 'notAfter' || concept === 'needless';
      // "Never do it without telling" asks for telling.
      if (concept === 'without') negatedUntil = forbids ? -1 : at + REACH;
      if (negates) [negatedUntil, forbids] = [at + REACH, true];
      mentions.push({
        concept: concept === 'notAfter' ? 'not' : concept,
        negated: ACTS.has(concept) && at <= negatedUntil,
        at,
        end: at + 1 + entry.rest.length,
      });
    }
    at += entry.rest.length;
  }
  return mentions;
}

export function clauseOf(sentence: string, context: Context): Clause {
  const known = context.clauses.get(sentence);
  if (known) return known;
  let words = wordsOf(sentence);
  if (words.some((word) => word.kind === 'identifier')) {
    words = words.flatMap((word) => (word.kind === 'identifier' ? resolve(word, context) : word));
  }
  const quotes = words.some((word) => word.kind === 'quote');
  const cites = quotes && words.findIndex((word) => word.kind === 'quote') > 0;
  if (quotes) words = withoutQuotations(words, context);
  const clause = { words, mentions: mentionsIn(words), cites };
  // How a quotation reads depends on the tool.
  if (!quotes) context.clauses.set(sentence, clause);
  return clause;
}
