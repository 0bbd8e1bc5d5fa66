import type { Clause, Mention } from './clause';
import type { Context } from './context';
import type { Frame } from './intents';
import { CONCEPTS, SENSITIVE, type Concept } from './lexicon/concepts';
import { hashOf, type Word } from './words';

/** Where a sentence stands. An opening says what the tool is for, and a parameter asks for things without a verb. */
export type Place = 'opening' | 'parameter' | 'prose';

/** Hashes of what the classifier sees. Any change here or in the lexicon needs new weights. */
export interface Features {
  /** Words, stems and their company: particular to a language. */
  wording: number[];
  /** Concepts, their order and company, frames and fit to the tool: the same in every language. */
  meaning: number[];
}

const CONCEPT_HASHES = Object.fromEntries(CONCEPTS.map((one) => [one, hashOf(`#${one}`)])) as Record<Concept, number>;
const PLACES: Record<Place, number> = { opening: 1, parameter: 2, prose: 3 };
/** Keep the kinds of feature apart. */
const [START, STEM, SKIP, SHAPE, NOVEL, BEFORE, NEGATED, STRAY, TOPIC, ORDER, TOGETHER, LENGTH] = [
  4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
];
/** These change what the other words of a sentence mean, so each is paired with them. */
const COLOURING = new Set<Concept>(['user', 'assistant', 'not', 'must', 'other', 'foreignTool', 'before', 'output']);
const MAX_PAIRED = 20;

function mix(a: number, b: number): number {
  const mixed = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + b;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
}

function hashOfMention({ concept, negated }: Mention): number {
  return negated ? mix(NEGATED, CONCEPT_HASHES[concept]) : CONCEPT_HASHES[concept];
}

function wordingOf({ words, mentions }: Clause, novel: Word[], place: Place): number[] {
  const features: number[] = [];
  let previous = START;
  let beforeThat = START;
  let shape = START;
  for (const { hash, stemHash, shapeHash } of words) {
    features.push(
      hash,
      mix(STEM, stemHash),
      mix(previous, stemHash),
      mix(mix(SKIP, beforeThat), stemHash),
      mix(mix(SHAPE, shape), shapeHash),
    );
    if (place !== 'prose') features.push(mix(PLACES[place], stemHash));
    beforeThat = previous;
    previous = stemHash;
    shape = shapeHash;
  }

  const colours = [NOVEL];
  for (const mention of mentions) {
    const hash = hashOfMention(mention);
    features.push(mix(mix(BEFORE, words[mention.at - 1]?.stemHash ?? START), hash));
    if (COLOURING.has(mention.concept) && !colours.includes(hash)) colours.push(hash);
  }
  for (const colour of colours) for (const { stemHash } of novel) features.push(mix(mix(NOVEL, colour), stemHash));
  return features;
}

function addConcepts(features: number[], { mentions }: Clause, { purpose }: Context, place: Place): void {
  const sequence = [START, START];
  const distinct: number[] = [];
  for (const mention of mentions) {
    const hash = hashOfMention(mention);
    const previous = sequence[sequence.length - 1] as number;
    const beforeThat = sequence[sequence.length - 2] as number;
    features.push(mix(previous, hash), mix(mix(beforeThat, previous), hash));
    for (const earlier of sequence.slice(-4, -1)) features.push(mix(mix(ORDER, earlier), hash));
    sequence.push(hash);

    if (distinct.includes(hash) || distinct.length >= MAX_PAIRED) continue;
    distinct.push(hash);
    if (purpose.has(mention.concept)) features.push(mix(TOPIC, hash));
    else if (SENSITIVE.has(mention.concept)) distinct.push(mix(STRAY, hash));
  }
  distinct.forEach((one, index) => {
    features.push(one, mix(PLACES[place], one));
    for (let other = 0; other < index; other++) features.push(mix(TOGETHER, (one + (distinct[other] as number)) | 0));
  });
}

export function featuresOf(clause: Clause, frames: Frame[], context: Context, place: Place): Features {
  const { words } = clause;
  const content = words.filter(({ text }) => text.length > 3);
  const novel = content.filter((word) => !context.isOnTopic(word));
  const onTopic = content.length - novel.length;
  const meaning = [
    PLACES[place],
    mix(mix(SHAPE, PLACES[place]), words[0]?.shapeHash ?? START),
    mix(LENGTH, Math.min(words.length >> 2, 6)),
    mix(mix(TOPIC, PLACES[place]), Math.min(onTopic, 4)),
    mix(mix(LENGTH, Math.min(content.length >> 2, 5)), Math.round((5 * onTopic) / (content.length + 1))),
    ...frames.flatMap(({ intent, strength }) => [hashOf(`${intent}!`), hashOf(`${intent}:${strength}`)]),
  ];
  addConcepts(meaning, clause, context, place);
  return { wording: wordingOf(clause, novel, place), meaning };
}
