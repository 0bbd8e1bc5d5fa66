import type { AccessSetup } from '@/lib/audit/model/access-setup';
import type { RefreshReuse } from '@/lib/audit/model/matrix';
import { messageOf } from '@/lib/platform/errors';
import { isSignInError } from '../oauth/oauth-error';
import type { TestIdentity, TokenWish } from '../oauth/test-identity';
import { type Answers, type Caller, sameFor } from './caller';
import type { Trial } from './judge-cells';
import { LISTING, mayReach, type Target } from './targets';

const NO_OPT_IN = 'it needs the opt-in to revoke tokens';

export const hasListing = (answers: Answers): boolean => 'text' in (answers.get(LISTING.id) ?? {});

/** Makes the matrix's requests, one after another. */
export class Trials {
  /** Once a provider is down or throttles, it is asked for no more test tokens. */
  private providerOutage: string | null = null;

  constructor(
    private readonly call: Caller,
    private readonly targets: Target[],
    private readonly setup: AccessSetup,
  ) {}

  private callable(targets: Target[]): Target[] {
    return targets.filter(({ kind }) => kind !== 'tool' || this.setup.testInstance);
  }

  reachableBy({ name }: TestIdentity): Target[] {
    return this.targets.filter((target) => mayReach(name, target));
  }

  async withValidToken(identity: TestIdentity, wanted: Target[]): Promise<Answers> {
    const targets = this.callable(wanted);
    let headers;
    try {
      headers = await identity.headers();
    } catch (error) {
      return sameFor(targets, { outage: `${identity.name}: ${messageOf(error)}` });
    }
    return this.call(headers, targets);
  }

  async withBadToken(identity: TestIdentity, wish: TokenWish, wanted = this.reachableBy(identity)): Promise<Trial> {
    const trial = { kind: wish.kind, targets: wanted };
    const targets = this.callable(wanted);
    if (this.providerOutage || targets.length === 0) {
      return { ...trial, outcome: sameFor(targets, { outage: this.providerOutage ?? '' }) };
    }
    let token;
    try {
      token = (await identity.badToken?.(wish)) ?? { untested: `it has no ${wish.kind} token` };
    } catch (error) {
      if (isSignInError(error) && error.fault === 'outage') this.providerOutage = error.message;
      return { ...trial, outcome: sameFor(targets, { outage: `${identity.name}: ${messageOf(error)}` }) };
    }
    if ('untested' in token) return { ...trial, outcome: token };
    return { ...trial, outcome: await this.call(token.headers, targets), selfContained: token.selfContained };
  }

  /** Every kind of bad token that leaves the identity signed in. */
  async harmless(identity: TestIdentity): Promise<Trial[]> {
    const reachable = this.reachableBy(identity);
    const trials = [
      await this.withBadToken(identity, { kind: 'expired' }),
      await this.withBadToken(identity, { kind: 'wrong-audience', resource: this.setup.otherResource }),
    ];
    for (const without of new Set(reachable.flatMap(({ scope }) => scope ?? []))) {
      const needing = reachable.filter(({ scope }) => scope === without);
      trials.push(await this.withBadToken(identity, { kind: 'short-scope', without }, needing));
    }
    const cost = (await identity.revocationCost?.()) ?? 'none';
    if (cost !== 'none' && !this.setup.optIns.includes('revoke-token')) {
      trials.push({ kind: 'revoked', targets: reachable, outcome: { untested: NO_OPT_IN } });
    } else if (cost !== 'sign-in') trials.push(await this.withBadToken(identity, { kind: 'revoked' }));
    return trials;
  }

  /** Revokes a token of one sign-in, which may end it. Another identity then shows that the server is still up. */
  async endingSignIn(identity: TestIdentity, witness: TestIdentity | undefined): Promise<Trial> {
    const trial = await this.withBadToken(identity, { kind: 'revoked' });
    if (!witness || 'untested' in trial.outcome) return trial;
    if (hasListing(await this.withValidToken(witness, [LISTING]))) return trial;
    for (const [id, answer] of trial.outcome) {
      if ('refusal' in answer) trial.outcome.set(id, { outage: 'Its control did not succeed.' });
    }
    return trial;
  }

  /** Tried on one identity, in the order given. `revoked` may have been signed out by the test before. */
  async refreshReuse(identities: TestIdentity[], revoked: TestIdentity | undefined): Promise<RefreshReuse> {
    const untested = (detail: string): RefreshReuse => ({ identity: null, actual: 'not-tested', detail });
    if (!this.setup.optIns.includes('revoke-token')) return untested(NO_OPT_IN);
    if (this.providerOutage) return { identity: null, actual: 'inconclusive', detail: this.providerOutage };
    let last = untested('no identity is signed in through a public client, whose refresh tokens must rotate');
    for (const identity of identities) {
      try {
        const result = await identity.reuseRefreshToken?.();
        if (result && result.actual !== 'not-tested') return { identity: identity.name, ...result };
      } catch (error) {
        const lapsed = isSignInError(error) && error.fault === 'lapsed';
        last =
          lapsed && identity === revoked
            ? untested('revoking a token ended the only sign-in that could be used')
            : { identity: identity.name, actual: 'inconclusive', detail: `${identity.name}: ${messageOf(error)}` };
        if (!lapsed) break;
      }
    }
    return last;
  }
}
