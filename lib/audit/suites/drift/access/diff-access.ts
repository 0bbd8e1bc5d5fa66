import type { Change } from '@/lib/audit/model/change';
import type { Settings } from '@/lib/audit/model/launch';
import { headerSet } from '@/lib/audit/snapshot/build-snapshot';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { changeOf, type Grade, high, low, medium, quotedList } from '../change';
import type { PartDiffs } from '../part-diffs';

const STRONG_VERB = /(?<![a-z])(?:read_?write|write|admin|manage)(?![a-z])/i;

/** Whether a scope plainly grants no more than an approved one. In doubt it is broader. */
function scopeCovers(approved: string, scope: string): boolean {
  if (approved.endsWith('*')) return scope.startsWith(approved.slice(0, -1));
  if (scope.startsWith(approved)) return /^[:./]read(?:[_.-]?only)?$/i.test(scope.slice(approved.length));
  return approved.replace(STRONG_VERB, 'read').toLowerCase() === scope.toLowerCase();
}

function destinationCovers(approved: string, destination: string): boolean {
  const [pattern, host] = [approved.toLowerCase(), destination.toLowerCase()];
  if (pattern === host || pattern === '*') return true;
  return pattern.startsWith('*.') && /^[\w*.:-]+$/.test(host) && host.endsWith(pattern.slice(1));
}

interface Sides {
  approved: string[];
  added: string[];
  removed: string[];
}

function diffSet(
  area: Change['area'],
  noun: string,
  namesOf: (settings: Settings) => string[],
  grade: (sides: Sides) => Grade,
): PartDiffs[string] {
  return (baseline, current) => {
    const [approved, names] = [sortedSet(namesOf(baseline.settings)), sortedSet(namesOf(current.settings))];
    const added = names.filter((name) => !approved.includes(name));
    const removed = approved.filter((name) => !names.includes(name));
    const [before, after] = [approved, names].map((list) => (list.length > 0 ? list.join('\n') : undefined));
    return [changeOf({ area, before, after, what: `${noun} changed`, grades: [grade({ approved, added, removed })] })];
  };
}

function gradeReach(covers: (approved: string, name: string) => boolean): (sides: Sides) => Grade {
  return ({ approved, added }) => {
    const beyond = added.filter((name) => !approved.some((earlier) => covers(earlier, name)));
    return beyond.length > 0 ? high(`the approval does not cover ${quotedList(beyond)}`) : low('nothing broader');
  };
}

function gradeNames({ added, removed }: Sides): Grade {
  const clauses = [
    ...(added.length > 0 ? [`${quotedList(added)} added`] : []),
    ...(removed.length > 0 ? [`${quotedList(removed)} removed`] : []),
  ];
  return medium(clauses.join('; '));
}

function diffControl(key: 'networkRules' | 'identityProvider' | 'auditLogging', noun: string): PartDiffs[string] {
  return (baseline, current) => {
    const [before, after] = [baseline, current].map(({ settings }) => settings[key] || undefined);
    const grade = before ? medium('the approval relied on the earlier one') : low('none was recorded before');
    return [changeOf({ area: 'controls', before, after, what: `The record of ${noun} changed`, grades: [grade] })];
  };
}

export const ACCESS_DIFFS: PartDiffs = {
  scopes: diffSet('scopes', 'Scopes', ({ scopes }) => scopes, gradeReach(scopeCovers)),
  destinations: diffSet('destinations', 'Destinations', (all) => all.destinations, gradeReach(destinationCovers)),
  envNames: diffSet('variables', 'Variables', ({ envNames }) => envNames, gradeNames),
  headerNames: diffSet('variables', 'Headers', ({ headerNames }) => headerSet(headerNames), gradeNames),
  networkRules: diffControl('networkRules', 'network rules'),
  identityProvider: diffControl('identityProvider', 'the identity provider'),
  auditLogging: diffControl('auditLogging', 'audit logging'),
};
