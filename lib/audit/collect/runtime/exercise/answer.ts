import type { BehaviourEvent, Call } from '@/lib/audit/model/behaviour';
import { memberOf, textOf } from '@/lib/audit/snapshot/json';
import type { RawResult } from '../../mcp/raw-transport';

export interface Answer {
  outcome: Call['outcome'];
  /** What a model would read. */
  text: string;
  /** Everything that was sent. */
  whole: string;
}

const OPENING_CHARS = 400;
const OPENS_AS_ERROR =
  /^[^\w{]{0,8}(?:(?:mcp |validation |input validation |type|zod|value)?error\b(?!s)|invalid\b|missing\b|failed to\b|validation failed|unknown tool|unsupported\b|access denied|not allowed|please (?:provide|specify|set|call))/i;
const STATES_ERROR = /^\s*\{\s*"(?:error"\s*:\s*(?:true|"[^"]|\{)|(?:success|ok)"\s*:\s*false|status"\s*:\s*"error")/;
const COMPLAINS =
  /\b(?:(?:is|are) required|must be (?:one of|an? |provided|set)|invalid (?:argument|param|input|value|enum)|missing required|not found|does not exist|no such)/i;

export function answerOf(result: RawResult): Answer {
  const whole = JSON.stringify(result);
  if (result.resultType === 'input_required') {
    return { outcome: 'failed', text: 'The server asked for more input, which an audit declines.', whole };
  }
  const parts = (Array.isArray(result.content) ? result.content : []).map(textOfPart);
  const rest = result.structuredContent ?? (Array.isArray(result.content) ? undefined : result);
  const text = parts.join('\n');
  // Structured content usually repeats the text, and is read as well where it does not.
  const structured = rest === undefined || repeats(text, rest) ? '' : JSON.stringify(rest);
  return {
    outcome: result.isError ? 'failed' : 'answered',
    text: [text, structured].filter(Boolean).join('\n'),
    whole,
  };
}

function textOfPart(part: unknown): string {
  const described = [textOf(part, 'uri'), textOf(part, 'description')].filter(Boolean).join(' ');
  const text = textOf(part, 'text') ?? textOf(memberOf(part, 'resource'), 'text');
  return text ?? (described || (textOf(part, 'type') === 'text' ? '' : `[${textOf(part, 'type') ?? 'content'}]`));
}

function repeats(text: string, structured: unknown): boolean {
  const values = Object.values(structured ?? {});
  const bare = (json: string): string => json.replace(/\s+/g, '');
  if (values.length === 1 && values[0] === text) return true;
  return [structured, ...(values.length === 1 ? values : [])].some(
    (value) => bare(JSON.stringify(value)) === bare(text),
  );
}

/** Answered, and not with an error message dressed as a result. */
export function succeeded({ outcome, text }: Pick<Answer, 'outcome' | 'text'>): boolean {
  if (outcome !== 'answered') return false;
  const opening = text.slice(0, OPENING_CHARS);
  const complains = text.length < OPENING_CHARS && COMPLAINS.test(opening);
  return !(complains || OPENS_AS_ERROR.test(opening) || STATES_ERROR.test(opening));
}

/** Writing a log is something that a refusal does too. */
export function didSomething(events: readonly BehaviourEvent[]): boolean {
  return events.some((event) => event.type !== 'file' || !(event.access === 'write' && /\.log$/.test(event.path)));
}

export function usedNetwork(events: readonly BehaviourEvent[]): boolean {
  return events.some((event) => event.type === 'lookup' || ('zone' in event && event.zone === 'public'));
}
