import type { AccessCase } from '@/lib/audit/model/access-setup';
import type { MatrixTarget } from '@/lib/audit/model/matrix';
import { shorten } from '@/lib/audit/text/shorten';
import { canonicalJson, digestOf } from '@/lib/platform/hash';

export interface Target extends MatrixTarget, Pick<AccessCase, 'arguments' | 'scope' | 'marker'> {
  /** Null for the listing, which every identity may have. */
  allowed: string[] | null;
}

const LABEL_CHARS = 120;

export const LISTING: Target = {
  ...{ id: 'listing', kind: 'listing', name: 'listing', label: 'Listing' },
  ...{ arguments: {}, allowed: null },
};

/** Cases that make the same request are one target, which all of their identities may reach. */
export function targetsOf(cases: readonly AccessCase[]): Target[] {
  const targets = new Map([[LISTING.id, LISTING]]);
  for (const { tool, resource, ...given } of cases) {
    const [kind, name] = tool === undefined ? (['resource', resource] as const) : (['tool', tool] as const);
    if (name === undefined) continue;
    const hasArguments = kind === 'tool' && Object.keys(given.arguments).length > 0;
    const id = `${kind}:${name}${hasArguments ? `#${digestOf(given.arguments).slice(-8)}` : ''}`;
    const label = shorten(hasArguments ? `${name} ${canonicalJson(given.arguments)}` : name, LABEL_CHARS);
    const twin = targets.get(id);
    targets.set(id, {
      ...twin,
      ...given,
      id,
      kind,
      name,
      label,
      allowed: [...(twin?.allowed ?? []), ...given.allowed],
    });
  }
  return [...targets.values()];
}

export const mayReach = (identity: string, { allowed }: Target): boolean => allowed?.includes(identity) ?? true;
