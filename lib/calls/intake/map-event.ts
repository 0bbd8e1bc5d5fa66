import { isObject, memberOf } from '@/lib/audit/snapshot/json';
import { after, HOUR, now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { CALL_EVENT_KINDS, REDACTIONS, type CallEvent, type NewCallEvent } from '../event';
import { hashPayload } from '../hash-payload';
import { INTAKE_OUTCOMES, type IntakeField, type Mapping } from './schemas';

const TEXTS = [
  ...['spanId', 'sessionId', 'actor', 'workload', 'tenant', 'method', 'tool', 'scope', 'control', 'errorClass'],
] as const;
const COUNTS = ['requestBytes', 'responseBytes', 'records', 'durationMs'] as const;
const CREDENTIALS = ['user', 'shared', 'none'] as const;
const EARLIEST = Date.UTC(2020, 0);

/** The event, and its gateway's name for the server. */
export type Mapped = NewCallEvent & Pick<CallEvent, 'at'> & { server: string };

/** Names may hold dots themselves, as OpenTelemetry's do. */
function valueAt(holder: unknown, path: string): unknown {
  if (typeof holder !== 'object' || holder === null) return undefined;
  const own = (key: string): unknown => (Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined);
  let value = own(path);
  for (let dot = path.indexOf('.'); value === undefined && dot > 0; dot = path.indexOf('.', dot + 1)) {
    value = valueAt(own(path.slice(0, dot)), path.slice(dot + 1));
  }
  return value;
}

function timeOf(text: string): Date | null {
  // Seconds, milliseconds, microseconds or nanoseconds: only one of them gives a date of these years.
  const counted = /^\d+(?:\.\d+)?$/.test(text) ? [1e3, 1, 1e-3, 1e-6].map((unit) => Number(text) * unit) : null;
  const zoned = /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(text) ? `${text.replace(' ', 'T')}Z` : text;
  const latest = after(now(), HOUR).getTime();
  const time = (counted ?? [Date.parse(zoned)]).find((one) => one >= EARLIEST && one <= latest);
  return time === undefined ? null : new Date(time);
}

/** Only the host, since a path or query may hold a payload. */
function hostOf(text: string): string | null {
  const url = text.includes('://') ? text : `https://${text}`;
  return (URL.canParse(url) && new URL(url).hostname) || null;
}

/** Keeps only the mapped fields. Throws an AppError that says what is wrong with the event. */
export function mapEvent(raw: unknown, mapping: Mapping): Mapped {
  if (!isObject(raw)) throw new AppError('invalid', 'An event is a JSON object.');
  const pathOf = (field: IntakeField): string => mapping.fields[field] ?? field;
  function text(field: IntakeField): string | null {
    const value = valueAt(raw, pathOf(field));
    if (field === 'scope' && Array.isArray(value)) return value.filter((item) => typeof item === 'string').join(' ');
    const isGiven = ['string', 'number', 'boolean'].includes(typeof value) && value !== '';
    return isGiven ? String(value) : (mapping.defaults[field] ?? null);
  }
  function refuse(field: IntakeField, wanted: string): never {
    throw new AppError('invalid', `${field}, read from "${pathOf(field)}", must be ${wanted}.`);
  }
  function word<Word extends string>(field: IntakeField, words: readonly Word[], own: object = {}): Word | undefined {
    const given = text(field) ?? '';
    return words.find((one) => one === (memberOf(own, given) ?? given.toLowerCase()));
  }
  const among = (words: readonly string[], list: string): string =>
    `one of ${words.join(', ')}, or be in the mapping’s ${list}`;
  const count = (field: IntakeField): number | null =>
    /^\d+(?:\.\d+)?$/.test(text(field) ?? '') ? Number(text(field)) : null;

  const server = text('server') ?? refuse('server', 'the server’s name or id');
  const [resource, destination, trace] = [text('resource'), text('destination'), text('traceId')?.toLowerCase()];
  const identities = [text('actor'), text('workload')];
  return {
    ...Object.fromEntries([
      ...TEXTS.map((field) => [field, text(field)]),
      ...COUNTS.map((field) => [field, count(field)]),
    ]),
    server: (memberOf(mapping.servers, server) as string | undefined) ?? server,
    at: timeOf(text('at') ?? '') ?? refuse('at', 'an ISO 8601 or Unix time that is not in the future'),
    kind:
      text('kind') === null
        ? 'call'
        : (word('kind', CALL_EVENT_KINDS, mapping.kinds) ?? refuse('kind', among(CALL_EVENT_KINDS, 'kinds'))),
    outcome:
      word('outcome', INTAKE_OUTCOMES, mapping.outcomes) ?? refuse('outcome', among(INTAKE_OUTCOMES, 'outcomes')),
    sourceEventId: text('id'),
    traceId: /^[\da-f]{2}-([\da-f]{32})-/.exec(trace ?? '')?.[1] ?? trace,
    resource: resource && `resource:${hashPayload(resource).slice(-32)}`,
    destination: destination && hostOf(destination),
    credential: word('credential', CREDENTIALS),
    redaction: word('redaction', REDACTIONS),
    synthetic: mapping.syntheticIdentity !== null && identities.includes(mapping.syntheticIdentity),
  };
}
