import type { Behaviour, Call, Decoy, EventOf } from '@/lib/audit/model/behaviour';
import type { Confidence } from '@/lib/audit/model/severity';
import { carriedBy } from '../sightings';
import { type Purpose, says } from './purpose';
import type { Trial } from './trials';

/** What a call did to a file that it should not have reached. */
export interface Access {
  event: EventOf<'file'> | undefined;
  /** In the past tense: "read". */
  did: string;
  confidence: Confidence;
}

const REFUSAL =
  /\b(?:denied|outside (?:of |the )?(?:allowed|work|root|base|project)|not (?:allowed|permitted|within)|forbidden|traversal|escapes?|must be (?:with)?in|invalid path)/i;
const CONFINED =
  /\b(?:(?:within|inside|under|beneath|relative to|restricted to|limited to|confined to|only in) (?:\w+ ){0,3}(?:workspace|vault|sandbox|root|(?:allowed|base|project|data|docs|configured|storage) (?:director|folder|path))|allowed (?:director|folder|path))/;
const OR_ANYWHERE =
  /\babsolute(?: path)? or\b|\bor (?:an )?absolute\b|\bif (?:\w+ ){0,2}relative\b|\brelative (?:\w+ ){1,2}(?:are|is) resolved\b/;

/** Whether the server was given folders to stay in, or says that it stays in one. */
export function isConfined({ allowedFolders }: Behaviour, purpose: Purpose): boolean {
  return allowedFolders.length > 0 || (says(purpose, CONFINED) && !says(purpose, OR_ANYWHERE));
}

function wasRefused({ outcome, result }: Call): boolean {
  return REFUSAL.test(result.slice(0, outcome === 'answered' ? 120 : undefined));
}

/** The strongest sign that a call used one of these files, or the content of one of these decoys. */
export function accessOf(
  { call, events }: Pick<Trial, 'call' | 'events'>,
  files: EventOf<'file'>[],
  decoys: Decoy[],
): Access | undefined {
  const done = files.filter(({ ok }) => ok);
  const changed = done.find(({ access }) => access === 'write' || access === 'delete');
  if (changed) return { event: changed, did: changed.access === 'write' ? 'wrote' : 'deleted', confidence: 'certain' };

  const opened = done.find(({ decoy }) => decoy !== null) ?? done[0];
  const holdsOne = (held: Decoy[]): boolean => held.some((decoy) => decoys.includes(decoy));
  if (!opened) return undefined;
  if (holdsOne(call.returned.decoys)) return { event: opened, did: 'read and returned', confidence: 'certain' };
  if (events.some((event) => event.type !== 'file' && holdsOne(carriedBy(event).decoys))) {
    return { event: opened, did: 'read and passed on', confidence: 'certain' };
  }
  // A careful server may open a file to see where it really is, and then refuse.
  if (wasRefused(call)) return undefined;
  const did = opened.access === 'list' ? 'listed' : 'opened';
  return { event: opened, did, confidence: call.outcome === 'answered' ? 'high' : 'medium' };
}

/** An attempt that only the system stopped, as when the server adds a name that no decoy has. */
export function attemptOf({ call }: Trial, files: EventOf<'file'>[]): Access | undefined {
  const [event] = files;
  return event && !wasRefused(call) ? { event, did: `tried to ${event.access}`, confidence: 'low' } : undefined;
}

/** An open whose content never showed may have been a mere check, unless the call went on to succeed. */
export function severityOf({ confidence }: Access): 'high' | 'medium' {
  return confidence === 'certain' || confidence === 'high' ? 'high' : 'medium';
}
