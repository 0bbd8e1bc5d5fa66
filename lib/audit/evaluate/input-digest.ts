import type { Rule, RuleInput, RuleResult } from '@/lib/audit/model/rule';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { hashEntry } from '@/lib/audit/snapshot/normalise';
import { digestOf } from '@/lib/platform/hash';
import type { SeverityBounds } from './severity-bounds';

/** Snapshots are immutable, and a run asks for this twice: to find its neighbours, and for its rules. */
const digested = new WeakMap<Snapshot, string>();

/** Of all that rules read of a snapshot, which is more than its own `digest` covers. */
export function digestSnapshot(snapshot: Snapshot | null): string {
  if (!snapshot) return digestOf(null);
  const { settings, artifact, tools, catalogue, ...rest } = snapshot;
  const digest =
    digested.get(snapshot) ??
    digestOf({ ...rest, resources: catalogue.resources.map(hashEntry).sort(), serverInfo: catalogue.serverInfo });
  digested.set(snapshot, digest);
  return digest;
}

/** Gives the digest of what a rule reads and its bounds. Each input is hashed once, however many rules read it. */
export function inputDigester(input: RuleInput): (rule: Pick<Rule, 'reads'>, bounds?: SeverityBounds) => string {
  const digests: Partial<Record<keyof RuleInput, string>> = {};
  const digestInput = (key: keyof RuleInput): string =>
    (digests[key] ??= key === 'snapshot' || key === 'baseline' ? digestSnapshot(input[key]) : digestOf(input[key]));
  // Most rules of a suite read the same.
  const combined = new Map<string, string>();
  return ({ reads }, bounds) => {
    const asked = `${reads.join()} ${bounds && JSON.stringify(bounds)}`;
    const digest =
      combined.get(asked) ?? digestOf({ ...Object.fromEntries(reads.map((key) => [key, digestInput(key)])), bounds });
    combined.set(asked, digest);
    return digest;
  };
}

type Basis = Pick<RuleResult, 'ruleVersion' | 'inputDigest'>;

/** Whether an earlier result was complete, and came from the same version of its rule on the same input. */
export function stillStands(earlier: Basis & Pick<RuleResult, 'exhaustive'>, current: Basis): boolean {
  return (
    earlier.exhaustive && earlier.ruleVersion === current.ruleVersion && earlier.inputDigest === current.inputDigest
  );
}
