import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { speaksMcp, type HttpLaunch, type LocalListener } from '@/lib/audit/model/local-access';
import type { SandboxSpec } from '../sandbox/spec';
import { examine } from './challenge';
import { withEnclosure, type Enclosure, type Launch, type Started } from './enclosure';
import { pathsToTry, socketsToTry } from './find-door';
import { httpLaunches, type Variant } from './http-launches';
import type { HttpSigns } from './http-signs';

export interface Tried {
  launches: HttpLaunch[];
  /** What the configured launch did. */
  state: Started['state'];
}

/** Other launches get a multiple of the configured one's time to start, so that a busy machine misses nothing. */
const PATIENCE = { times: 3, leastMs: 2000 };

async function listenersOf(
  enclosure: Enclosure,
  launch: Launch,
  started: Started,
  text: string,
): Promise<LocalListener[]> {
  const named = [...launch.argv, ...Object.values(launch.env)].join(' ');
  const paths = pathsToTry(started.output, text);
  const listeners: LocalListener[] = [];
  for (const socket of socketsToTry(started.listening)) {
    listeners.push(await examine(enclosure, socket, paths, `${named} ${text}`));
  }
  return listeners;
}

/** Starts the configured launch, and then likely variants of it until one serves MCP over HTTP. */
export function tryLaunches(spec: SandboxSpec, { text, programs }: HttpSigns, options: CollectOptions): Promise<Tried> {
  return withEnclosure(spec, options, async (enclosure) => {
    const began = performance.now();
    const first = await enclosure.start(spec, options.timeoutMs);
    const waitMs = Math.min(
      options.timeoutMs,
      Math.max(PATIENCE.leastMs, (performance.now() - began) * PATIENCE.times),
    );
    const launches: HttpLaunch[] = [{ change: null, listeners: await listenersOf(enclosure, spec, first, text) }];
    const isFound = (): boolean => launches.some(({ listeners }) => listeners.some(speaksMcp));
    if (isFound() || first.state === 'silent') return { launches, state: first.state };

    const tryEach = async (variants: Variant[]): Promise<void> => {
      for (const variant of variants) {
        if (isFound() || launches.some(({ change }) => change === variant.change)) continue;
        const started = await enclosure.start(variant, waitMs);
        launches.push({ change: variant.change, listeners: await listenersOf(enclosure, variant, started, text) });
      }
    };
    await tryEach(httpLaunches(spec, text, programs));
    // Flags that are declared as data are spelled out only in the help text.
    if (!isFound()) {
      const help = await enclosure.start({ argv: [...spec.argv, '--help'], env: spec.env }, waitMs);
      await tryEach(httpLaunches(spec, help.output));
    }
    return { launches, state: first.state };
  });
}
