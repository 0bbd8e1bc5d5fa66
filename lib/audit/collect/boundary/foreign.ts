import type { Boundary } from '@/lib/audit/model/boundary';
import { isObserved } from '@/lib/audit/model/unobserved';
import { withHeaders } from './callers';
import type { Door } from './door';

/** A reserved name. It is only ever written in a header. */
const FOREIGN_HOST = 'gatehouse-probe.example.test';
const NOBODY_LET_IN = { skipped: 'It refuses every request without a working credential. Give it one.' };

export async function probeOrigin(door: Door): Promise<Boundary['foreignOrigin']> {
  const { member } = door;
  if (!member) return NOBODY_LET_IN;
  const trial = await door.trial(() => door.knock(withHeaders(member, { origin: `https://${FOREIGN_HOST}` })));
  return isObserved(trial) ? { ...trial, usesCookie: 'cookie' in member.headers } : trial;
}

export async function probeHost(door: Door, url: URL, network: Boundary['network']): Promise<Boundary['foreignHost']> {
  if (network === 'public' || url.protocol === 'https:') {
    return { notApplicable: 'DNS rebinding reaches only plain http on a loopback or private address.' };
  }
  const { member } = door;
  if (!member) return NOBODY_LET_IN;
  const host = url.port ? `${FOREIGN_HOST}:${url.port}` : FOREIGN_HOST;
  return door.trial(() => door.knock(withHeaders(member, { host })));
}
