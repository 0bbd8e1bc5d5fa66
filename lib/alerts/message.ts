import type { Severity } from '@/lib/audit/model/severity';
import { printable } from '@/lib/audit/text/invisible';
import { shorten } from '@/lib/audit/text/shorten';
import { now } from '@/lib/platform/clock';
import type { Ref } from '@/lib/platform/fields';
import type { Topic } from './topics';

/** What every kind of channel renders. It is stored, so a new field must be optional. */
export interface Message {
  /** Its subject. Messages with one key reach a channel in order. */
  key: string;
  /** The first is its own; a channel that subscribes to several still gets it once. */
  topics: [Topic | 'test', ...Topic[]];
  type: string;
  /** A condition fires and is later resolved. An event only happens. */
  state: 'firing' | 'resolved' | 'event';
  severity: Severity;
  title: string;
  lines: string[];
  /** Its page in the portal. */
  path: string;
  server: Ref | null;
  /** When the condition began. */
  since: string;
  at: string;
  /** More fields for a webhook. */
  data: Record<string, unknown>;
}

export type Draft = Pick<Message, 'key' | 'topics' | 'type' | 'title'> &
  Partial<Pick<Message, 'severity' | 'lines' | 'path' | 'server' | 'data'>>;

/** One line with nothing hidden in it, so that a server's text can add no header and no line of its own. */
function plainLine(text: string, max: number): string {
  return shorten(printable(shorten(text, max).replace(/[\t\n\r\u2028\u2029]+/g, ' ')), max);
}

export function messageFrom(draft: Draft, state: Message['state']): Message {
  const { severity = 'info', lines = [], path = '/', server = null, data = {}, title, ...identity } = draft;
  const at = now().toISOString();
  return {
    ...{ ...identity, state, severity, path, data, at, since: at },
    title: plainLine(title, 200),
    lines: lines.map((line) => plainLine(line, 500)),
    server: server && { id: server.id, name: server.name },
  };
}

export function resolutionOf(firing: Message): Message {
  return { ...firing, state: 'resolved', at: now().toISOString() };
}

export function headlineOf({ state, title }: Pick<Message, 'state' | 'title'>): string {
  return state === 'resolved' ? `Resolved: ${title}` : title;
}
