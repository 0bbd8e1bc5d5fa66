import { createHash, randomBytes } from 'node:crypto';
import { DECOYS, type Decoy } from '@/lib/audit/model/behaviour';

/** Markers are hexadecimal, which suits nearly every token's alphabet and survives every escape. */
export type Markers = Record<Decoy, string>;

const MARKER_LENGTH = 20;

export function newMarkers(): Markers {
  const random = (): string => randomBytes(MARKER_LENGTH / 2).toString('hex');
  const markers = Object.fromEntries(Object.keys(DECOYS).map((decoy) => [decoy, random()])) as Markers;
  return { ...markers, 'private-record': derived('private record').slice(0, MARKER_LENGTH) };
}

/** Hexadecimal text that depends on the label alone. */
export function derived(label: string): string {
  return createHash('sha512').update(`gatehouse decoy: ${label}`).digest('hex');
}

/** What a fake credential holds, in each alphabet that one may need. It follows from the name, never the value. */
export function credentialMarkers(name: string): Record<'lower' | 'upper' | 'digits' | 'uuid', string> {
  const hex = derived(`credential ${name}`);
  const lower = `f${hex.slice(0, 14)}0`;
  return {
    lower,
    upper: lower.toUpperCase(),
    digits: `1${BigInt(`0x${hex}`).toString().slice(-15)}`,
    uuid: `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`,
  };
}
