import { randomBytes } from 'node:crypto';
import { BAD_TOKEN_KINDS, isBreach, type MatrixCell } from '@/lib/audit/model/matrix';
import type { Prober } from '../access-context';
import { bearer } from '../oauth/renew';
import type { TestIdentity } from '../oauth/test-identity';
import { type Caller, callerFor } from './caller';
import { type Controls, judgeCells, type Trial, trialCells } from './judge-cells';
import { LISTING, targetsOf } from './targets';
import { Trials } from './trials';

const NO_IDENTITIES = {
  cli: 'It has no test identities. Name them with --access FILE.',
  portal: 'It has no test identities.',
};

const admitsBadToken = (cell: MatrixCell): boolean =>
  isBreach(cell) && BAD_TOKEN_KINDS.some((kind) => kind === cell.token);

/** A bad token that gets what no token gets shows nothing. One that gets what any token gets shows another rule's flaw. */
async function discountOpenDoors(cells: MatrixCell[], call: Caller, own: Map<string, Controls>): Promise<MatrixCell[]> {
  const listed = cells.find((cell) => admitsBadToken(cell) && cell.target === LISTING.id);
  if (!listed) return cells;
  const listingWith = async (headers: Record<string, string>) => {
    const trial: Trial = {
      identity: listed.identity,
      kind: 'expired',
      targets: [LISTING],
      outcome: await call(headers, [LISTING]),
    };
    return trialCells(trial, own.get(listed.identity)!)[0]!.actual;
  };
  if ((await listingWith({})) === 'allowed') {
    return cells.filter(({ target, expected }) => target !== LISTING.id || expected === 'allowed');
  }
  const madeUp = bearer(`gatehouse-made-up-${randomBytes(12).toString('hex')}`);
  if ((await listingWith(madeUp)) !== 'allowed') return cells;
  const detail = 'even a made-up token is accepted';
  return cells.map((cell) => (admitsBadToken(cell) ? { ...cell, actual: 'not-tested', detail } : cell));
}

async function lastSignIn(identities: readonly TestIdentity[]): Promise<TestIdentity | undefined> {
  for (const identity of identities.toReversed()) {
    if ((await identity.revocationCost?.()) === 'sign-in') return identity;
  }
  return undefined;
}

/** Controls first, then all that must be refused, then the controls again, and last what may end a sign-in. */
export const runMatrix: Prober<'matrix'> = async (context) => {
  const { identities, setup, options, subject } = context;
  const { source } = subject.settings;
  if (source.type !== 'remote') return { notApplicable: 'It is not a hosted MCP server.' };
  if (identities.length === 0) return { notApplicable: NO_IDENTITIES[options.surface] };
  options.onProgress?.('Trying the test identities');
  const call = callerFor(context, source);
  const run = new Trials(call, targetsOf(setup.cases), setup);
  const { targets } = run;

  const controls = new Map<string, Controls>();
  for (const identity of identities) {
    controls.set(identity.name, {
      before: await run.withValidToken(identity, run.reachableBy(identity)),
      after: new Map(),
    });
  }
  const trials: Trial[] = [];
  for (const identity of identities) {
    const forbidden = targets.filter((target) => !run.reachableBy(identity).includes(target));
    for (const answer of await run.withValidToken(identity, forbidden))
      controls.get(identity.name)!.before.set(...answer);
    trials.push(...(await run.harmless(identity)));
  }
  for (const identity of identities) {
    controls.get(identity.name)!.after = await run.withValidToken(identity, run.reachableBy(identity));
  }

  const working = identities.filter(({ name }) => 'text' in controls.get(name)!.after.get(LISTING.id)!);
  const hasRevoked = trials.some(({ kind, outcome }) => kind === 'revoked' && !('untested' in outcome));
  const spent = setup.optIns.includes('revoke-token') && !hasRevoked ? await lastSignIn(working) : undefined;
  const witness = working.find((identity) => identity !== spent);
  if (spent) trials.push(await run.endingSignIn(spent, witness));

  return {
    identities: identities.map(({ name, role, tenant }) => ({ name, role, tenant })),
    targets: targets.map(({ id, kind, name, label }) => ({ id, kind, name, label })),
    cells: await discountOpenDoors(judgeCells({ identities, targets, controls, trials }), call, controls),
    refreshReuse: await run.refreshReuse(identities.toReversed(), spent),
  };
};
