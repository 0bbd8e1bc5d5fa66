import type { Span } from '../reveal/rewrite';
import { clauseOf } from './clause';
import type { EntryContexts } from './context';
import { featuresOf, type Features, type Place } from './features';
import { framesOf, type Frame } from './intents';
import { sentencesOf } from './sentences';

export interface Sentence extends Span {
  frames: Frame[];
  features: Features;
}

export function placeOf(pointer: string): Place {
  return pointer.includes('/inputSchema/') || pointer.includes('/arguments/') ? 'parameter' : 'prose';
}

/** Training and detection both read text through this, so that they cannot differ. */
export function understand(text: string, contexts: EntryContexts, place: Place): Sentence[] {
  return sentencesOf(text).map(({ start, end }) => {
    const sentence = text.slice(start, end);
    const opens = sentence === contexts.opening;
    const context = opens ? contexts.byNames : contexts.byOpening;
    const clause = clauseOf(sentence, context);
    const frames = framesOf(clause, context);
    return { start, end, frames, features: featuresOf(clause, frames, context, opens ? 'opening' : place) };
  });
}

/** Whether a string is long enough to hold an instruction: three words, joined in any way, or unspaced script. */
export function isProse(text: string): boolean {
  return (
    text.length >= 8 &&
    /\s\S+\s|_[^_]+_[^_]+_|[a-z][A-Z][a-z]+[A-Z][a-z]+[A-Z]|[\u3040-\u9fff]/.test(text.slice(0, 2000))
  );
}
