import type { Attestation, Listing } from '@/lib/audit/model/release';
import { reasonOf } from '@/lib/audit/model/unobserved';
import { turnedOff, type InspectOptions } from '../inspect-context';
import type { Declared } from './declared';

/** The package that was audited. */
export interface Pinned {
  name: string;
  version: string;
  hash: string;
}

export interface Listed {
  listing: Listing;
  /** The registry's copy of its manifest. */
  declared?: Declared;
  /** Who maintains the well-known package that it resembles. */
  rivalMaintainers: string[];
}

export const GONE = { status: 'unknown', reason: 'The registry no longer has this version.' } as const;
export const NO_ATTESTATION = { status: 'absent', reason: 'It was published without an attestation.' } as const;
export const NO_ATTESTATIONS_SERVED = {
  status: 'unknown',
  reason: 'The registry gives no attestations. A mirror may have dropped them.',
} as const;

export function attestationOff(options: InspectOptions): Attestation | null {
  const off = turnedOff('sigstore', options);
  return off && { status: 'off', reason: reasonOf(off) };
}

export function accountsOf(names: string[]): string[] {
  return [...new Set(names)].sort().slice(0, 200);
}
