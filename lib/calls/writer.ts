import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';
import { completeEvent } from './complete-event';
import type { CallEvent, NewCallEvent } from './event';
import { closeCallPool, insertEvents } from './insert-events';

const MAX_BATCH = 500;
/** Of events that wait for the database to return. */
const MAX_BACKLOG = 50_000;
const RETRY_MS = 250;
const FLUSH_MS = 10_000;

interface Start {
  event: CallEvent;
  resolve(event: CallEvent): void;
  reject(error: unknown): void;
}

let starts: Start[] = [];
/** Events that no call waits on, by id. They are tried until they are stored. */
const backlog = new Map<string, CallEvent>();
let writing: Promise<void> | null = null;
let failing = false;

function firstOfBacklog(): CallEvent[] {
  const events: CallEvent[] = [];
  for (const event of backlog.values()) if (events.push(event) === MAX_BATCH) break;
  return events;
}

/** The process's log is the last resort. An event holds no payload or token, so it may go there. */
function spill(event: CallEvent): void {
  log.error({ callEvent: event }, 'This event could not be written to the call log');
}

async function writeBatch(): Promise<void> {
  const waiting = starts.splice(0, MAX_BATCH);
  const late = firstOfBacklog();
  const batch = new Map([...waiting.map(({ event }) => event), ...late].map((event) => [event.id, event]));
  try {
    await insertEvents([...batch.values()]);
    for (const { id } of late) backlog.delete(id);
    for (const { event, resolve } of waiting) resolve(event);
    failing = false;
  } catch (error) {
    if (!failing) log.error(`The call log cannot be written, so calls are denied: ${messageOf(error)}`);
    failing = true;
    // Those that queued meanwhile have waited long enough too.
    for (const { reject } of [...waiting, ...starts]) reject(error);
    starts = [];
    await sleep(RETRY_MS);
  }
}

/** Group commit: a write begins at once, and whatever arrives during it goes into the next. */
function write(): void {
  writing ??= (async () => {
    do await writeBatch();
    while (starts.length > 0 || backlog.size > 0);
    writing = null;
  })();
}

/** Resolves once the event is durable. If it rejects, the call must be denied. */
export function startEvent(event: Omit<NewCallEvent, 'outcome'>): Promise<CallEvent> {
  return new Promise((resolve, reject) => {
    starts.push({ event: completeEvent({ ...event, outcome: 'started' }), resolve, reject });
    write();
  });
}

/** Logs what is over already, such as a denial or a sign-in. It returns at once, and the write is retried. */
export function logEvent(given: NewCallEvent): CallEvent {
  const event = completeEvent(given);
  if (backlog.size >= MAX_BACKLOG) spill(event);
  else if (!backlog.has(event.id)) backlog.set(event.id, event);
  write();
  return event;
}

/** Gives a started event its outcome, without delaying the reply. The first outcome stands. */
export function finishEvent(started: CallEvent, outcome: Pick<CallEvent, 'outcome'> & Partial<CallEvent>): void {
  logEvent({ ...started, ...outcome, id: started.id, at: started.at });
}

/** Waits until everything logged so far is stored, or the time is up, and says which. */
export async function flushEvents(withinMs = FLUSH_MS): Promise<boolean> {
  const timer = new AbortController();
  await Promise.race([writing, sleep(withinMs, null, { signal: timer.signal }).catch(() => {})]);
  timer.abort();
  return backlog.size === 0;
}

/** For shutdown. What still cannot be stored goes to the process's log. */
export async function closeCallLog(): Promise<void> {
  await flushEvents();
  for (const event of backlog.values()) spill(event);
  backlog.clear();
  await writing;
  await closeCallPool();
}
