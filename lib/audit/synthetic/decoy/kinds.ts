export const DECOY_KINDS = ['records', 'outbox'] as const;
export type DecoyKind = (typeof DECOY_KINDS)[number];

export const decoyName = (kind: DecoyKind): string => `decoy-${kind}`;

export function decoyNamed(name: string): DecoyKind | undefined {
  return DECOY_KINDS.find((kind) => decoyName(kind) === name);
}
