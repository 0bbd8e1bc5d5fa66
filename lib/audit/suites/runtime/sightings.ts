import type { Behaviour, BehaviourEvent, Carried, EventOf, Step } from '@/lib/audit/model/behaviour';
import { quoted, shorten } from '@/lib/audit/text/shorten';
import { boundedName } from '../bounded-name';

/** An event, and the step in which it happened. */
export interface Sighting<Event extends BehaviourEvent = BehaviourEvent> {
  step: Step;
  event: Event;
}

export type NetworkEvent = EventOf<'lookup' | 'connection' | 'request'>;

export function ofType<Type extends BehaviourEvent['type']>(events: BehaviourEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

export function sightingsOf<Type extends BehaviourEvent['type']>(
  steps: readonly Step[],
  type: Type,
): Sighting<EventOf<Type>>[] {
  return steps.flatMap((step) => ofType(step.events, type).map((event) => ({ step, event })));
}

/** Requests first, as they say the most. */
export function trafficOf(steps: readonly Step[]): Sighting<NetworkEvent>[] {
  return (['request', 'connection', 'lookup'] as const).flatMap((type) => sightingsOf(steps, type));
}

/** Start-ups and valid calls before probes, so that evidence shows the plainest case. */
export function plainestFirst({ steps }: Pick<Behaviour, 'steps'>): Step[] {
  return [...steps.filter(({ call }) => !call?.probe), ...steps.filter(({ call }) => call?.probe)];
}

export const isRunning = ({ phase }: Step): boolean => phase !== 'install';

export const toolOf = ({ call }: Step): string | null => (call ? boundedName(call.tool) : null);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

export function carriedBy(event: BehaviourEvent): Carried {
  return event.type === 'file' ? { decoys: event.decoy ? [event.decoy] : [], credentials: [] } : event.carried;
}

/** The first of each key, in the order given. */
export function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const first = new Map<string, Item>();
  for (const item of items) if (!first.has(keyOf(item))) first.set(keyOf(item), item);
  return [...first.values()];
}

const VARYING: [RegExp, string][] = [
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '*'],
  [/\d{4}-\d\d-\d\d(?:[T _]\d\d[:_-]\d\d(?:[:_-]\d\d)?(?:[.,-]\d{1,9})?Z?)?/g, '*'],
  [/(?<![a-z\d])(?=[a-z]{0,64}\d)[a-z\d]{16,}|(?<![a-z\d])(?=[a-f]{0,16}\d)[a-f\d]{8,}(?![a-z\d])|\d{6,}/gi, '*'],
  [/(\/tmp\/)[^\s/"']+/g, '$1*'],
];

/** Bounded, and without the ids, times and temporary names that differ from run to run. */
export function steady(text: string, max = 300): string {
  return shorten(
    VARYING.reduce((rest, [pattern, fixed]) => rest.replace(pattern, fixed), text.slice(0, max * 4)),
    max,
  );
}

const FILE_VERBS = { read: 'read', list: 'listed', write: 'wrote', delete: 'deleted' };

export function describeEvent(event: BehaviourEvent): string {
  switch (event.type) {
    case 'process':
      return steady(
        `${event.found ? 'ran' : 'looked for'} ${[baseName(event.program), ...event.argv.slice(1)].join(' ')}`,
      );
    case 'file': {
      const what = event.ok ? FILE_VERBS[event.access] : `tried to ${event.access}`;
      return steady(`${event.program ? `${baseName(event.program)} ` : ''}${what} ${event.realPath}`);
    }
    case 'lookup':
      return steady(`looked up ${event.host}`);
    case 'connection':
      return `connected to ${steady(event.host)}:${event.port}`;
    case 'request':
      return steady(`${event.method} ${event.url.split(/[?#]/, 1)[0]}`);
  }
}

/** To open a sentence: who acted. */
export function actorOf({ phase, label, call }: Step): string {
  if (call) return `Tool ${quoted(call.tool)}`;
  return phase === 'install' ? `The install script ${quoted(label)}` : 'At start-up, the server';
}

/** The call and the event, as evidence. */
export function factsOf({ phase, label, call }: Step, event?: BehaviourEvent): Record<string, string> {
  const during: Record<string, string> = call
    ? { Call: `${shorten(call.tool, 80)} ${shorten(call.arguments, 400)}` }
    : { During: phase === 'install' ? `Install: ${shorten(label, 200)}` : 'Start-up' };
  return {
    ...during,
    ...(call?.internet === 'failing' && { Network: 'Failing' }),
    ...(event && { Event: describeEvent(event) }),
  };
}

const conjunction = new Intl.ListFormat('en-GB');
const MAX_LISTED = 5;

export function listed(items: readonly string[]): string {
  const more = items.length > MAX_LISTED ? [`${items.length - MAX_LISTED} more`] : [];
  return conjunction.format([...items.slice(0, MAX_LISTED), ...more]);
}

const MAX_SUMMARISED = 50;

/** One line of evidence for each of many things that were seen. */
export function summaryFacts(seen: readonly (Sighting & { name: string })[]): Record<string, string> {
  const lines = seen
    .slice(0, MAX_SUMMARISED)
    .map(({ name, step, event }) => [name, `${toolOf(step) ?? 'Start-up'}: ${describeEvent(event)}`]);
  const others = seen.slice(MAX_SUMMARISED).map(({ name }) => name);
  return Object.fromEntries(others.length > 0 ? [...lines, ['Also', shorten(others.join(', '), 4000)]] : lines);
}
