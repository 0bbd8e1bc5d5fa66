import path from 'node:path';
import { jsonCache } from '@/lib/audit/collect/json-cache';
import { behaviourKey } from '@/lib/audit/collect/runtime/behaviour-key';
import { observeBehaviour } from '@/lib/audit/collect/runtime/observe-behaviour';
import { behaviourSchema, isBehaviour, type Observed } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { AuditSubject, Snapshot } from '@/lib/audit/model/snapshot';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import { shorten } from '@/lib/audit/text/shorten';
import { DAY } from '@/lib/platform/clock';

interface Options extends CollectOptions {
  setup: TestSetup;
  formerTools: unknown[];
  retest: boolean;
}

/** A misspelt name would otherwise leave its tool as shallowly tested as before, with no hint why. */
function warnOfStraySamples({ tools }: Snapshot, { setup, onProgress }: Options): void {
  const stray = Object.keys(setup.samples).filter((name) => !tools.some((tool) => tool.name === name));
  if (stray.length === 0) return;
  onProgress?.(`warning: It lists no such tool, so these samples are not used: ${shorten(stray.join(', '), 300)}`);
}

/** What the server does in the sandbox. An unchanged one is not probed again within a day. */
export async function behaviourOf(
  subject: AuditSubject,
  snapshot: Snapshot | null,
  options: Options,
): Promise<Observed> {
  const observe = (): Promise<Observed> => observeBehaviour(subject, snapshot, { ...options, suspectTools: [] });
  if (!snapshot?.artifact) return observe();
  warnOfStraySamples(snapshot, options);
  const cache = jsonCache(path.join(options.cacheDir, 'behaviour'), behaviourSchema);
  const key = [behaviourKey(snapshot, subject, options.setup), options.formerTools];
  const kept = options.retest ? undefined : await cache.read(key, DAY);
  if (kept) options.onProgress?.('Unchanged, so its runtime test of the last day stands (--retest runs it again)');
  const observed = kept ?? (await observe());
  if (!kept && isBehaviour(observed)) await cache.write(key, observed);
  return observed;
}
