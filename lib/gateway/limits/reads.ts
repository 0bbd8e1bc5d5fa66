import { now } from '@/lib/platform/clock';
import type { Call } from '../call';
import type { Route } from '../route';
import { isOn } from '../rules/schemas';
import { subjectOf } from './charges';
import type { Read } from './ledger';

const READS: Read[] = ['private-data', 'untrusted-content'];

/** A process notes a caller's reads at most this often, and windows are longer by as much. */
const NOTE_EVERY_SECONDS = 5;
const MAX_REMEMBERED = 10_000;

const noted = new WeakMap<Route, Map<string, number>>();

/** A resource or a prompt is taken to hold whatever the server's tools can read. */
function readsOf({ tool, method, route }: Call): Read[] {
  const fetches = method === 'resources/read' || method === 'prompts/get';
  const tools = tool ? [tool] : fetches ? [...route.tools.values()] : [];
  return READS.filter((read) => tools.some(({ capabilities }) => capabilities.includes(read)));
}

/** Noted whatever this server's rules say, since it is the other server's rules that ask. */
export function unnotedReads(call: Call): Read[] {
  const since = now().getTime() - NOTE_EVERY_SECONDS * 1000;
  return readsOf(call).filter((read) => (noted.get(call.route)?.get(read + subjectOf(call.caller)) ?? 0) < since);
}

export function rememberNoted({ route, caller }: Call, reads: Read[], at: Date): void {
  const known = noted.get(route);
  const times = known && known.size < MAX_REMEMBERED ? known : new Map<string, number>();
  for (const read of reads) times.set(read + subjectOf(caller), at.getTime());
  noted.set(route, times);
}

/** In seconds, for a call that sends outward. */
export function readWindowOf({ tool, route: { rules } }: Call): number | undefined {
  if (!tool?.capabilities.includes('sends-outward') || !isOn(rules, 'read-then-send')) return undefined;
  return rules.readThenSend.windowMinutes * 60 + NOTE_EVERY_SECONDS;
}
