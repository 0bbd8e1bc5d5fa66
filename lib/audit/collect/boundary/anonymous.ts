import type { AnonymousTrial } from '@/lib/audit/model/boundary';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { memberOf } from '@/lib/audit/snapshot/json';
import type { Caller } from './callers';
import { type Door, isDenied, type Knock } from './door';

/** The audit's own listing, where it was made without a credential. It saves asking again. */
export function listedAs(stranger: Caller): Knock {
  const exchange = { method: 'POST', url: stranger.shown, rpc: 'tools/list', headers: [], status: 200 };
  return { exchange, challenge: null, accepted: true, toolCount: null };
}

function declaresSignIn(tool: unknown): boolean {
  const schemes = memberOf(tool, 'securitySchemes') ?? memberOf(memberOf(tool, '_meta'), 'securitySchemes');
  return Array.isArray(schemes) && schemes.some((scheme) => memberOf(scheme, 'type') !== 'noauth');
}

/** Signs that a server lists openly and guards its calls. No tool is called to find out. */
export async function guardBehind(
  open: Knock,
  snapshot: Snapshot | null,
  door: Door,
  madeUp: Caller,
): Promise<AnonymousTrial['guard']> {
  if (open.toolCount !== null && open.toolCount < (snapshot?.tools.length ?? 0)) return 'fewer-tools';
  if (snapshot?.catalogue.tools.some(declaresSignIn)) return 'declared-per-tool';
  return isDenied(await door.list(madeUp)) ? 'checks-tokens' : null;
}
