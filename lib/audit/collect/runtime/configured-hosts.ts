import type { Step } from '@/lib/audit/model/behaviour';
import { hostIn, plainHost } from '@/lib/audit/model/declared';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { trafficOf } from '@/lib/audit/suites/runtime/sightings';

const ADDRESS = /:\/\/[^\s/?#,;"']+/g;
const TAKES_HOST = /(?:host(?:name)?|domain|endpoint|server|addr(?:ess)?|broker|instance|site|ur[il])s?$/i;
const RULES_OUT = /block|den(?:y|ied)|exclude|ignore|no.?proxy/i;

interface Given {
  /** The user's own variables, not those that the sandbox adds. */
  env: Record<string, string>;
  args: string[];
}

/** Each argument under the flag that it belongs to, if any. */
function namedArguments(args: string[]): [name: string, value: string][] {
  return args.map((argument, at) => {
    const [, flag, value = argument] = /^(--?[\w-]+)=(.*)$/s.exec(argument) ?? [];
    return [flag ?? /^--?[\w-]+$/.exec(args[at - 1] ?? '')?.[0] ?? '', value];
  });
}

function hostsIn([name, value]: [string, string]): string[] {
  if (RULES_OUT.test(name)) return [];
  const bare = TAKES_HOST.test(name) ? value.split(/[\s,;]+/).filter((word) => !word.includes('@')) : [];
  return [...(value.match(ADDRESS) ?? []), ...bare].map(hostIn);
}

/** The hosts that the user's settings point the server at. Only those it reached are kept: values are private. */
export function configuredHosts({ env, args }: Given, steps: readonly Step[]): string[] {
  const named = new Set([...Object.entries(env), ...namedArguments(args)].flatMap(hostsIn));
  return sortedSet(trafficOf(steps).map(({ event }) => plainHost(event.host))).filter((host) => named.has(host));
}
