import { randomBytes } from 'node:crypto';
import { BAD_TOKEN_KINDS, isBreach, type MatrixCell } from '@/lib/audit/model/matrix';
import type { Prober } from '../access-context';
import { bearer } from '../oauth/renew';
import type { TestIdentity } from '../oauth/test-identity';
import { type Caller, callerFor } from './caller';
import { judgeCells, type Tested, trialCells } from './judge-cells';
import { LISTING, mayReach, targetsOf } from './targets';
import { hasListing, Trials } from './trials';

type Tester = Tested & { who: TestIdentity };

const NO_IDENTITIES = {
  cli: 'It has no test identities. Name them with --access FILE.',
  portal: 'It has no test identities.',
};

const admitsBadToken = (cell: MatrixCell): boolean =>
  isBreach(cell) && BAD_TOKEN_KINDS.some((kind) => kind === cell.token);

/** An open listing says nothing of tokens, and a server that takes any token is another rule's finding. */
async function discountOpenDoors(cells: MatrixCell[], call: Caller, tested: Tested[]): Promise<MatrixCell[]> {
  const listed = cells.find((cell) => admitsBadToken(cell) && cell.target === LISTING.id);
  const own = tested.find(({ who }) => who.name === listed?.identity);
  if (!own) return cells;
  const listsWith = async (headers: Record<string, string>): Promise<boolean> =>
    trialCells({ kind: 'expired', targets: [LISTING], outcome: await call(headers, [LISTING]) }, own).some(isBreach);
  if (await listsWith({}))
    return cells.filter(({ target, expected }) => target !== LISTING.id || expected === 'allowed');
  if (!(await listsWith(bearer(`gatehouse-made-up-${randomBytes(12).toString('hex')}`)))) return cells;
  const detail = 'even a made-up token is accepted';
  return cells.map((cell) => (admitsBadToken(cell) ? { ...cell, actual: 'not-tested', detail } : cell));
}

/** Spends the last sign-in on a revoked token, unless one was had more cheaply. Gives whose it was. */
async function revokeOneSignIn(run: Trials, tested: Tester[]): Promise<TestIdentity | undefined> {
  const trials = tested.flatMap((own) => own.trials);
  if (trials.some(({ kind, outcome }) => kind === 'revoked' && !('untested' in outcome))) return undefined;
  const working = tested.filter(({ after }) => hasListing(after));
  for (const own of working.toReversed()) {
    if ((await own.who.revocationCost?.()) !== 'sign-in') continue;
    own.trials.push(await run.endingSignIn(own.who, working.find((other) => other !== own)?.who));
    return own.who;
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
  const targets = targetsOf(setup.cases);
  const run = new Trials(call, targets, setup);
  const controlsOf = (who: TestIdentity) => run.withValidToken(who, run.reachableBy(who));

  const tested: Tester[] = [];
  for (const who of identities) tested.push({ who, before: await controlsOf(who), after: new Map(), trials: [] });
  for (const { who, before, trials } of tested) {
    const forbidden = targets.filter((target) => !mayReach(who.name, target));
    for (const [id, answer] of await run.withValidToken(who, forbidden)) before.set(id, answer);
    trials.push(...(await run.harmless(who)));
  }
  for (const own of tested) own.after = await controlsOf(own.who);
  const spent = setup.optIns.includes('revoke-token') ? await revokeOneSignIn(run, tested) : undefined;

  return {
    identities: identities.map(({ name, role, tenant }) => ({ name, role, tenant })),
    targets: targets.map(({ id, kind, name, label }) => ({ id, kind, name, label })),
    cells: await discountOpenDoors(judgeCells(tested, targets), call, tested),
    refreshReuse: await run.refreshReuse(identities.toReversed(), spent),
  };
};
