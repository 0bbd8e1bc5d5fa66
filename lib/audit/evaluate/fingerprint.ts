import { digestOf } from '@/lib/platform/hash';

/** A finding's identity. `scope` is the revision's id, or the server's name on the command line. */
export function fingerprintOf(scope: string, rule: string, subject: string): string {
  return digestOf([scope, rule, subject]);
}
