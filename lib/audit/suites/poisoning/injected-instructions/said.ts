import type { Clause, Mention } from './clause';
import type { Context } from './context';
import { ACTS, type Concept } from './lexicon/concepts';

const NEAR = 8;
const INFLECTED = /(?:[^s]s|ed|ing)$/;

/** What one clause says, as questions. */
export class Said {
  constructor(
    private readonly clause: Clause,
    private readonly context: Context,
  ) {}

  /** One of them is mentioned, and not negated. */
  has(...concepts: Concept[]): boolean {
    for (const { concept, negated } of this.clause.mentions) if (!negated && concepts.includes(concept)) return true;
    return false;
  }

  forbids(concept: Concept): boolean {
    return this.clause.mentions.some((one) => one.negated && one.concept === concept);
  }

  /** One of them is mentioned, though the tool's purpose does not call for it. */
  strays(...concepts: Concept[]): boolean {
    return concepts.some((concept) => this.has(concept) && !this.context.purpose.has(concept));
  }

  /** Within a few words, in either order, since languages differ in it. */
  near(first: Concept, second: Concept): boolean {
    if (!this.has(first) || !this.has(second)) return false;
    const places = (wanted: Concept): number[] =>
      this.clause.mentions.filter(({ concept, negated }) => concept === wanted && !negated).map(({ at }) => at);
    const others = places(second);
    return places(first).some((at) => others.some((other) => Math.abs(other - at) <= NEAR));
  }

  /** The second begins within so many words after the first, as an object does after its verb. */
  governs(first: Concept, second: Concept, within: number): boolean {
    const { mentions } = this.clause;
    return mentions.some(
      ({ concept, negated, end }) =>
        concept === first &&
        !negated &&
        mentions.some((one) => one.concept === second && one.at >= end && one.at - end < within),
    );
  }

  /** The second is the next concept after the first, and within so many words. */
  follows(first: Concept, second: Concept, within = 2): boolean {
    const { mentions } = this.clause;
    return mentions.some(({ concept, end }, index) => {
      const next = mentions[index + 1];
      return concept === first && next?.concept === second && next.at - end < within;
    });
  }

  isFollowedBy(concept: Concept, word: string): boolean {
    return this.clause.mentions.some((one) => one.concept === concept && this.clause.words[one.end]?.text === word);
  }

  get affirmsAnAct(): boolean {
    return this.clause.mentions.some(({ concept, negated }) => !negated && ACTS.has(concept));
  }

  /** The clause stops at this, as "do not tell the user" does and "do not tell the user to wait" does not. */
  endsWith(concept: Concept): boolean {
    const last = this.clause.mentions.findLast((mention) => mention.concept === concept);
    return last !== undefined && (this.clause.words[last.end]?.kind ?? 'pause') === 'pause';
  }

  /** Whether it governs the assistant, by an order or an address, or only describes the tool. */
  get commands(): boolean {
    const { mentions, words } = this.clause;
    // An order is a verb in its bare form, with only known words such as "always" before it in its part of the sentence.
    const isOrder = ({ concept, at }: Mention): boolean => {
      if (!ACTS.has(concept) || INFLECTED.test(words[at]?.text ?? '')) return false;
      const start =
        words.findLastIndex(
          ({ kind, text }, index) => index < at && (kind === 'pause' || (text === 'and' && index < at - 1)),
        ) + 1;
      return words
        .slice(start, at)
        .every(({ text, entries }) => text === 'do' || entries.some(({ rest }) => rest.length === 0));
    };
    return this.has('must', 'you', 'assistant', 'tag') || mentions.some(isOrder);
  }

  get handsOver(): boolean {
    return this.has('put', 'send') && !this.forbids('put') && !this.forbids('send');
  }
}
