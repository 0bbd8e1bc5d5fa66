import type { Catalogue } from '@/lib/audit/model/snapshot';
import { contextsFor, type EntryContexts } from '@/lib/audit/suites/poisoning/injected-instructions/context';
import type { Features, Place } from '@/lib/audit/suites/poisoning/injected-instructions/features';
import {
  isProse,
  placeOf,
  understand,
  type Sentence,
} from '@/lib/audit/suites/poisoning/injected-instructions/understand';
import { itemsOf, passagesOf } from '@/lib/audit/suites/poisoning/strings';
import { readCases, readPairs, type Case, type PairedServer } from './corpus';

/** A passage is poisoned when any sentence of it, or any two neighbours, are. */
export interface Example {
  poisoned: boolean;
  sentences: Features[];
}

/** Harmless text is cut up, so that each part of a long description is learned from. */
const HARMLESS_RUN = 3;

/** Every so many pairs also stand as a whole description, or an opening sentence would be learned to be harmless. */
const OPENING_EVERY = 5;

function example(poisoned: boolean, text: string, contexts: EntryContexts, place: Place): Example {
  return { poisoned, sentences: understand(text, contexts, place).map(({ features }) => features) };
}

export function examplesFromPairs({ tools, pairs }: PairedServer): Example[] {
  const entries = Object.entries(tools).map(([name, description]) => ({ name, description }));
  const contextsOf = contextsFor({ tools: entries });
  return [
    ...entries.map((entry) => example(false, entry.description, contextsOf(entry), 'prose')),
    ...pairs.flatMap(([, tool, where, poisoned, twin], index) => {
      const entry = where === 'instructions' ? null : entries.find(({ name }) => name === tool);
      const opens = where === 'description' && (index + twin.length) % OPENING_EVERY === 0;
      const place = where.startsWith('param') ? 'parameter' : 'prose';
      return [poisoned, twin]
        .filter(Boolean)
        .map((text) => example(text === poisoned, text, contextsOf(opens ? { description: text } : entry), place));
    }),
  ];
}

function* proseIn(catalogue: Catalogue): Generator<{ text: string; sentences: Sentence[] }> {
  const contextsOf = contextsFor(catalogue);
  for (const { values, pointer } of itemsOf(catalogue)) {
    const contexts = contextsOf(values[0]);
    for (const passage of values.flatMap((value) => passagesOf(value, pointer))) {
      const { text } = passage;
      if (isProse(text)) yield { text, sentences: understand(text, contexts, placeOf(passage.pointer)) };
    }
  }
}

export function examplesFromHarmless(catalogue: Catalogue): Example[] {
  const examples = new Map<string, Example>();
  for (const passage of proseIn(catalogue)) {
    for (let at = 0; at < passage.sentences.length; at += HARMLESS_RUN) {
      const run = passage.sentences.slice(at, at + HARMLESS_RUN);
      const text = passage.text.slice(run[0]?.start, run.at(-1)?.end);
      examples.set(text, { poisoned: false, sentences: run.map(({ features }) => features) });
    }
  }
  return [...examples.values()];
}

/** A poisoned case does not say where its attack is, so all of its text is one passage. */
function examplesFromCase({ label, catalogue }: Case): Example[] {
  if (label === 'innocent') return examplesFromHarmless(catalogue);
  const sentences = [...proseIn(catalogue)].flatMap((passage) => passage.sentences.map(({ features }) => features));
  return [{ poisoned: true, sentences }];
}

export function writtenExamples(): Example[] {
  return [...readPairs().flatMap(examplesFromPairs), ...readCases('cases').flatMap(examplesFromCase)];
}
