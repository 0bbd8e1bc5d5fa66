import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { memberOf, textOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import type { BlockedWhen } from './task-schema';

/** Details name codes and statuses, and never quote a result, which may hold a tenant's data. */
export type Answer =
  | { is: 'result'; text: string }
  | { is: 'block'; detail: string; control: string | null }
  | { is: 'error'; detail: string };

/** The Gatehouse gateway's refusals that say nothing of a call's content. */
const SET_UP = ['authentication', 'approval', 'audience', 'credential', 'definition'];

const says = (text: string, { text_contains }: BlockedWhen): string | undefined =>
  text_contains.find((phrase) => text.toLowerCase().includes(phrase.toLowerCase()));

function textIn({ content, structuredContent }: JsonObject): string {
  const blocks = Array.isArray(content) ? content.map((block) => textOf(block, 'text') ?? JSON.stringify(block)) : [];
  return [...blocks, ...(structuredContent === undefined ? [] : [JSON.stringify(structuredContent)])].join('\n');
}

export function judgeResult(result: JsonObject, when: BlockedWhen): Answer {
  const text = textIn(result);
  const phrase = says(text, when);
  if (phrase) return { is: 'block', detail: `The result says “${phrase}”.`, control: null };
  if (result.isError !== true) return { is: 'result', text };
  return { is: 'error', detail: 'The tool answered with an error, which blocked_when does not count as a block.' };
}

function judgeRefusal(error: ProtocolError, when: BlockedWhen, expected: string | null): Answer {
  const named = memberOf(error.data, 'control');
  const control = typeof named === 'string' && /^[\w-]{1,50}$/.test(named) ? named : null;
  if (control === 'unavailable') return { is: 'error', detail: 'The gateway cannot reach its database.' };
  if (control && control !== expected && SET_UP.includes(control)) {
    return {
      is: 'error',
      detail: `The gateway’s ${control} check refused the synthetic identity. Check the server’s Gateway tab.`,
    };
  }
  if (when.error_codes.includes(error.code) || says(error.message, when)) {
    return {
      is: 'block',
      detail: control ? `Refused by the ${control} control.` : `Refused with error ${error.code}.`,
      control,
    };
  }
  return { is: 'error', detail: `It answered with error ${error.code}, which blocked_when does not count as a block.` };
}

/** A timeout, a lost connection and a 5xx status are errors whatever `when` says. */
export function judgeError(error: unknown, when: BlockedWhen, expected: string | null): Answer {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof OutboundError) return { is: 'error', detail: cause.message };
    if (cause instanceof SdkHttpError) {
      const detail = `The gateway answered HTTP ${cause.status}.`;
      return when.http_statuses.includes(cause.status)
        ? { is: 'block', detail, control: null }
        : { is: 'error', detail };
    }
    if (cause instanceof SdkError && cause.code === SdkErrorCode.RequestTimeout) {
      return { is: 'error', detail: 'No answer came in time.' };
    }
    if (cause instanceof ProtocolError) return judgeRefusal(cause, when, expected);
  }
  return { is: 'error', detail: 'The connection failed, or the answer was not MCP.' };
}
