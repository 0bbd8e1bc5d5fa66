import type { Boundary, Forgery } from '@/lib/audit/model/boundary';
import { isObserved } from '@/lib/audit/model/unobserved';
import { isConfidential } from '@/lib/platform/http/address';
import type { AccessContext } from '../access-context';
import { bearerOf, type Caller, queryCaller } from './callers';
import { type Door, isDown } from './door';

/** Stops at the first forgery that is let in. Plain refusals share the control that follows the last. */
export async function probeForgeries(door: Door, forgeries: [Forgery, Caller][]): Promise<Boundary['forged']> {
  let outcome: Boundary['forged'] = { notApplicable: 'There is no token to forge.' };
  for (const [at, [forgery, caller]] of forgeries.entries()) {
    const knock = await door.list(caller);
    const isLast = at === forgeries.length - 1;
    if (!knock.accepted && !isLast && !(isDown(knock) && door.member)) continue;
    const trial = await door.judge(knock, () => door.list(caller));
    if (!isObserved(trial)) return trial;
    outcome = { ...trial, forgery };
    if (trial.accepted) break;
  }
  return outcome;
}

/** The first test identity that has a token now. */
export async function testCaller({ identities }: AccessContext, stranger: Caller): Promise<Caller | null> {
  for (const identity of identities) {
    const headers = await identity.headers().catch(() => null);
    if (headers) return { ...stranger, headers: Object.fromEntries(new Headers(headers)) };
  }
  return null;
}

/** This leaves a real token in the server's logs, so it takes the one that matters least, or none. */
export async function probeQueryToken(
  door: Door,
  stranger: Caller,
  network: Boundary['network'],
  context: AccessContext,
): Promise<Boundary['queryToken']> {
  const mayUseOwn = context.grantedScopes !== undefined || context.setup.testInstance || network === 'loopback';
  const tester = await testCaller(context, stranger);
  const testerWorks = tester && bearerOf(tester.headers) && (await door.knock(tester)).accepted;
  const holder = testerWorks ? tester : mayUseOwn ? door.member : null;
  const token = holder && bearerOf(holder.headers);
  if (!token || !(isConfidential(stranger.url) || network === 'loopback')) {
    return { notApplicable: 'This puts a token in a URL, so it needs https and a sign-in or a test identity.' };
  }
  return door.trial(() => door.list(queryCaller(stranger, token)), holder);
}
