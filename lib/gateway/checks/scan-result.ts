import { ThreadPool } from '@/lib/audit/evaluate/thread-pool';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import { messageOf } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import { log } from '@/lib/platform/log';
import type { Call } from '../call';
import type { Route } from '../route';
import { isOn } from '../rules/schemas';
import { textsOf } from './result-texts';
import { scanTexts, type Scan, type Signs } from './scan-texts';

/** In characters. Anything longer is read in a thread, so that other calls go on. */
const MAX_INLINE = 2000;
const MAX_SCANNED = 8_000_000;
const TIMEOUT_MS = 60_000;
const MAX_QUEUED = 200;
const MAX_REMEMBERED = 500;

const entry = new URL('./scan-thread.ts', import.meta.url);
/** Apart, so that a page of text never waits behind megabytes. */
const lanes = [100_000, MAX_SCANNED].map((upTo) => ({ upTo, threads: new ThreadPool(entry, 1), queued: 0 }));
const remembered = new WeakMap<Route, Map<string, Signs>>();

async function run(scan: Scan): Promise<Signs> {
  const length = scan.texts.reduce((sum, text) => sum + text.length, 0);
  if (length <= MAX_INLINE) return scanTexts(scan);
  const lane = lanes.find(({ upTo }) => length <= upTo);
  if (!lane || lane.queued >= MAX_QUEUED) throw new Error(lane ? 'too many are waiting' : 'it is too large');
  lane.queued++;
  try {
    return (await lane.threads.ask(scan, TIMEOUT_MS)) as Signs;
  } finally {
    lane.queued--;
  }
}

/** Null when it could not be read to its end. */
export async function scanResult({ route, tool }: Call, result: JsonObject): Promise<Signs | null> {
  const [instructions, secrets] = [isOn(route.rules, 'result-instructions'), isOn(route.rules, 'result-secrets')];
  if (!instructions && !secrets) return { instructions: 'none', secrets: 'none' };
  const texts = textsOf(result);
  const known = remembered.get(route) ?? new Map<string, Signs>();
  remembered.set(route, known);
  const key = sha256(JSON.stringify([tool?.name, texts]));
  try {
    const toolNames = [...route.tools.keys()];
    const signs =
      known.get(key) ?? (await run({ texts, instructions, secrets, toolNames, definition: tool?.definition }));
    if (known.size >= MAX_REMEMBERED) known.clear();
    known.set(key, signs);
    return signs;
  } catch (error) {
    log.warn({ serverId: route.server.id }, `A result could not be checked: ${messageOf(error)}`);
    return null;
  }
}
