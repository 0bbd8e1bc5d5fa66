import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@/lib/platform/errors';
import { groupCommit } from '@/lib/platform/group-commit';
import { log } from '@/lib/platform/log';
import { waitAtMost } from '@/lib/platform/wait';
import { completeEvent } from './complete-event';
import type { CallEvent, NewCallEvent } from './event';
import { closeCallPool, insertEvents } from './insert-events';

const MAX_BATCH = 500;
/** Of events that wait for the database to return. */
const MAX_BACKLOG = 50_000;
/** What no call waits on is gathered for this long, so that it takes few commits. */
const GATHER_MS = 50;
const FLUSH_MS = 10_000;

/** Events that no call waits on, by id. They are tried until they are stored. */
const backlog = new Map<string, CallEvent>();
let clearing: Promise<void> | null = null;
let failing = false;

async function write(events: CallEvent[]): Promise<CallEvent[]> {
  try {
    await insertEvents(events);
    failing = false;
    return events;
  } catch (error) {
    if (!failing) log.error(`The call log cannot be written, so calls are denied: ${messageOf(error)}`);
    failing = true;
    throw error;
  }
}

const writeStart = groupCommit(MAX_BATCH, write);

/** Apart from the starts, so that no call waits behind another's outcome. */
async function clearBacklog(): Promise<void> {
  while (backlog.size > 0) {
    if (failing || backlog.size < MAX_BATCH) await sleep(failing ? 5 * GATHER_MS : GATHER_MS);
    const batch: CallEvent[] = [];
    for (const event of backlog.values()) if (batch.push(event) === MAX_BATCH) break;
    await write(batch).then(
      () => batch.forEach(({ id }) => backlog.delete(id)),
      () => {},
    );
  }
  clearing = null;
}

/** The process's log is the last resort. An event holds no payload or token, so it may go there. */
function spill(event: CallEvent): void {
  log.error({ callEvent: event }, 'This event could not be written to the call log');
}

/** Resolves once the event is durable. If it rejects, the call must be denied. */
export async function startEvent(event: Omit<NewCallEvent, 'outcome'>): Promise<CallEvent> {
  return writeStart(completeEvent({ ...event, outcome: 'started' }));
}

/**
 * Logs what is over, such as a denial or a sign-in. Under a started event's id it gives that its outcome, and the
 * first outcome stands. It returns at once, and the write is retried.
 */
export function logEvent(given: NewCallEvent): CallEvent {
  const event = completeEvent(given);
  if (backlog.size >= MAX_BACKLOG) spill(event);
  else if (!backlog.has(event.id)) backlog.set(event.id, event);
  clearing ??= clearBacklog();
  return event;
}

/** Waits until everything logged so far is stored, or the time is up, and says which. */
export async function flushEvents(withinMs = FLUSH_MS): Promise<boolean> {
  if (clearing) await waitAtMost(clearing, withinMs);
  return backlog.size === 0;
}

/** For shutdown. What still cannot be stored goes to the process's log. */
export async function closeCallLog(): Promise<void> {
  await flushEvents();
  for (const event of backlog.values()) spill(event);
  backlog.clear();
  await clearing;
  await closeCallPool();
}
