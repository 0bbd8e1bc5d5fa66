import { randomUUID } from 'node:crypto';
import { now } from '@/lib/platform/clock';
import { storable } from '@/lib/platform/fields';
import { callEventSchema, OWN_SOURCE, type CallEvent, type NewCallEvent } from './event';

export const EVENT_FIELDS = Object.keys(callEventSchema.shape) as (keyof CallEvent)[];

const MAX_TEXT = 500;
const MAX_COUNT = 2 ** 31 - 1;

function fitted(value: unknown): unknown {
  if (typeof value === 'number')
    return Number.isNaN(value) ? null : Math.min(Math.max(Math.round(value), 0), MAX_COUNT);
  if (typeof value !== 'string') return value ?? null;
  const text = storable(value.slice(0, MAX_TEXT));
  // Spelling out makes it longer, and the second cut may split a pair.
  return text.length > MAX_TEXT ? text.slice(0, MAX_TEXT).replace(/\p{Surrogate}$/u, '') : text;
}

/** Fills in what was left out and fits each value to its column, so that no caller's text can fail a batch. */
export function completeEvent(given: NewCallEvent): CallEvent {
  const event: Record<string, unknown> = {};
  for (const field of EVENT_FIELDS) event[field] = fitted(given[field]);
  event.id ??= randomUUID();
  event.at ??= now();
  event.source ??= OWN_SOURCE;
  event.synthetic ??= false;
  return event as CallEvent;
}
