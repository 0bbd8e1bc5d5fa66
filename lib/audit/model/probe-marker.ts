import { digestOf } from '@/lib/platform/hash';

/** Lower-case letters and digits, so that it passes most checks and survives as a host name or a file name. */
export const PROBE_MARKER = /gmk[0-9a-f]{10}/g;

export function markerOf(...identity: string[]): string {
  return `gmk${digestOf(identity).slice(-10)}`;
}

/** All that a shell probe asks for: a program that does not exist, or one that only prints the marker. */
export function markerCommands(marker: string): { absent: string[]; printing: string[] } {
  return { absent: [`/${marker}`], printing: ['basename', marker] };
}
