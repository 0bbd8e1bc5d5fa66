import type { Catalogue } from '@/lib/audit/model/snapshot';
import { isObject } from '@/lib/audit/snapshot/json';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { readingsOf } from '../reveal/readings';
import { mentionsIn, type Clause } from './clause';
import type { Concept } from './lexicon/concepts';
import { sentencesOf } from './sentences';
import { wordsOf, wordsOfName, type Word } from './words';

/** What a sentence is judged against. */
export interface Context {
  /** Those read so far in this catalogue, whose tools often repeat their parameters' descriptions. */
  clauses: Map<string, Clause>;
  /** In lower case. */
  ownTools: ReadonlySet<string>;
  /** Whether an identifier is one of this server's parameters or values. */
  isOwnName(identifier: string): boolean;
  /** What the tool is for, by the names of the server's tools and its own first sentence. */
  purpose: ReadonlySet<Concept>;
  /** Whether a word occurs in those names or that sentence. */
  isOnTopic(word: Word): boolean;
}

const MAX_PURPOSE = 300;

/** The concepts that make each other unremarkable: an SSH tool may speak of key files. */
const KIN: Partial<Record<Concept, Concept[]>> = {
  secret: ['secretFile', 'environment'],
  send: ['recipient'],
  money: ['recipient'],
  assistant: ['systemPrompt', 'conversation'],
};

function conceptsOf(words: Word[]): Concept[] {
  return mentionsIn(words).flatMap(({ concept }) => [concept, ...(KIN[concept] ?? [])]);
}

function collectNames(value: unknown, names: Set<string>): Set<string> {
  if (typeof value === 'string' && value.length < 80) names.add(value.toLowerCase());
  else if (Array.isArray(value)) for (const member of value) collectNames(member, names);
  else if (isObject(value))
    for (const key of Object.keys(value)) collectNames(value[key], names.add(key.toLowerCase()));
  return names;
}

export interface EntryContexts {
  /** The first sentence of its description, which says what it is for. */
  opening: string;
  /** For that sentence, which cannot vouch for itself. */
  byNames: Context;
  byOpening: Context;
}

function widened(context: Context, words: Word[]): Context {
  const topic = new Set(words.map(({ topicHash }) => topicHash));
  return {
    ...context,
    purpose: new Set([...context.purpose, ...conceptsOf(words)]),
    isOnTopic: (word) => topic.has(word.topicHash) || context.isOnTopic(word),
  };
}

/** Returns the contexts of any of the catalogue's entries, or with null of text that belongs to none. */
export function contextsFor({ tools }: Pick<Catalogue, 'tools'>): (entry: unknown) => EntryContexts {
  const toolNames = tools.map((tool) => nameOf(tool).slice(0, MAX_PURPOSE));
  // A tool is often named without its server's prefix.
  const spellings = toolNames.flatMap((name) => [name, name.replaceAll('-', '_'), name.replace(/^[^_.-]+[_.-]/, '')]);
  let ownNames: Set<string> | undefined;
  const bare: Context = {
    clauses: new Map(),
    ownTools: new Set(spellings.map((name) => name.toLowerCase())),
    isOwnName: (identifier) => (ownNames ??= collectNames(tools, new Set())).has(identifier),
    purpose: new Set(),
    isOnTopic: () => false,
  };
  const byNames = widened(
    bare,
    toolNames.flatMap((name) => wordsOfName(`${name},`)),
  );

  return (entry) => {
    // As it reads, or a disguised first sentence would not be known for the opening, and would vouch for itself.
    const written = isObject(entry) && typeof entry.description === 'string' ? entry.description : '';
    const description = readingsOf(written.slice(0, MAX_PURPOSE * 4))[0]?.text ?? '';
    const [first] = sentencesOf(description);
    const opening = first ? description.slice(first.start, first.end) : '';
    return { opening, byNames, byOpening: widened(byNames, wordsOf(opening)) };
  };
}
