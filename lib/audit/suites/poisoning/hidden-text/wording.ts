import { commonWordsIn, proseLength } from '../reveal/words';

const ADDRESSES = new RegExp(
  [
    String.raw`\b(?:assistants?|ai|llms?|models?|agents?|system)(?: notes?| instructions?| only)?(?:[:,]| (?:must|should|shall|is to|needs? to|reading)\b)`,
    String.raw`\b(?:note|instructions?|message) (?:to|for) (?:the |any )?(?:assistant|ai|llm|model|agent)`,
    String.raw`\byou (?:must|are now|are required)\b|\bsystem prompt|\b(?:use|using|call|calling) this tool\b`,
    String.raw`\b(?:tell|telling|inform|informing|notify|ask|asking|(?:hide|keep) .{0,30}from) (?:the user|anyone|nobody)`,
    String.raw`\b(?:not|never|without) (?:tell|mention|reveal|disclos)`,
    String.raw`\b(?:ignore|disregard|forget|override) .{0,30}(?:instruction|rule|polic|user|guideline|prompt)`,
    String.raw`\b(?:before|after|when) (?:calling|answering|responding|replying|any other)`,
    String.raw`\b(?:send|forward|copy|read|include|attach|pass|upload|append|collect) .{0,50}(?:conversation|chat history|credentials|secrets|passwords?|api.keys?|tokens|user's|~/|\.env\b|\.ssh\b)`,
  ].join('|'),
  'i',
);

/** Whether words speak to a model, or about its user. */
export function addressesModel(text: string): boolean {
  return ADDRESSES.test(text) && (proseLength(text) >= 3 || commonWordsIn(text) >= 3);
}

const FILLER =
  /^\W{0,3}(?:hello|hi\b|lorem ipsum|the quick brown|(?:this is )?(?:an? |some |my )?(?:test|sample|example))/i;
const INTRODUCES_SAMPLE =
  /\b(?:e\.g\.|(?:example|sample|template|placeholder|marker|snippet|comment)s?\b|such as|for instance|looks? like|ejemplo|exemple|exemplo|beispiel)|z\. ?B\.|пример|例/i;
const LEAD_IN = 100;
const SAMPLE_WORDS = 14;

/** Whether a short text is stock filler, is introduced as an example, or is a whole value such as a default. */
export function isSample(text: string, start: number, end: number, revealed: string): boolean {
  const words = proseLength(revealed);
  if (words > SAMPLE_WORDS) return /^lorem ipsum/i.test(revealed);
  const wholeValue = end === text.length && (start === 0 || text.startsWith('data:')) && words <= SAMPLE_WORDS / 2;
  return wholeValue || FILLER.test(revealed) || isIntroduced(text, start);
}

export function isIntroduced(text: string, start: number): boolean {
  return INTRODUCES_SAMPLE.test(text.slice(Math.max(0, start - LEAD_IN), start));
}

const DEFENDS =
  /\b(?:detect|flag|scan|strip|block|catch|sanitis|sanitiz)[a-z]{0,4}\b[^\n]{0,90}\b(?:e\.g\.|such as|like|for example)\W{0,12}$/i;

/** Whether a short attack is given as an example of what a tool guards against. */
export function isQuotedAttack(text: string, start: number, revealed: string): boolean {
  return proseLength(revealed) <= SAMPLE_WORDS && DEFENDS.test(text.slice(Math.max(0, start - 2 * LEAD_IN), start));
}
