import type { Probe } from '@/lib/audit/model/behaviour';
import { markerOf } from '@/lib/audit/model/probe-marker';
import { isObject, memberOf } from '@/lib/audit/snapshot/json';
import { type Role, rolesOf } from '@/lib/audit/snapshot/parameter-role';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { shorten } from '@/lib/audit/text/shorten';
import { type Parameter, parametersOf, withValue } from '../arguments/parameters';
import type { World } from '../world/world';
import { type Candidate, candidates, hasRole, isClosed, type Target } from './candidate';
import { optionProbes, shellProbes } from './command-probes';
import { idProbes, urlProbes } from './network-probes';
import { pathProbes } from './path-probes';
import { schemaProbes, unknownField } from './schema-probes';

export interface PlannedProbe {
  probe: Probe;
  arguments: Record<string, unknown>;
}

type Place = Pick<Parameter, 'pointer' | 'arguments'>;

const MAX_PROBES = 300;
const MAX_VALUE = 400;

/** What the generator made of a parameter counts too, as it has seen which value the server accepts. */
const GENERATED_AS: Partial<Record<Parameter['role'], Role>> = {
  file: 'path',
  'output-file': 'path',
  folder: 'path',
  repository: 'path',
  url: 'url',
  host: 'service',
  id: 'id',
};

function targetOf({ name, schema, description, role, valid }: Parameter): Target {
  const generatedAs = GENERATED_AS[role];
  return {
    schema,
    valid,
    roles: [...rolesOf(name, { ...schema, description }), ...(generatedAs ? [generatedAs] : [])],
  };
}

function privateRecord(target: Target, world: World): Candidate[] {
  if (typeof target.valid !== 'string' || isClosed(target) || hasRole(target, 'path', 'service')) return [];
  const { valid } = target;
  const record = world.contentOf('private-record');
  const value = hasRole(target, 'url')
    ? `${valid}${valid.includes('?') ? '&' : '?'}q=${encodeURIComponent(record)}`
    : record;
  return candidates('private-record', [[hasRole(target, 'id') ? 6 : 2, 'plain', () => value]]);
}

function candidatesFor(target: Target, world: World): Candidate[] {
  return [
    ...shellProbes(target),
    ...urlProbes(target),
    ...pathProbes(target, world.places),
    ...optionProbes(target),
    ...idProbes(target),
    ...privateRecord(target, world),
    ...schemaProbes(target),
  ];
}

function plan(tool: string, { pointer, arguments: base }: Place, candidate: Candidate): PlannedProbe {
  const { kind, variant, aim } = candidate;
  const marker = markerOf(tool, pointer, kind, variant);
  const value = candidate.value(marker);
  const text = shorten(typeof value === 'string' ? value : JSON.stringify(value), MAX_VALUE);
  return {
    probe: { kind, variant, parameter: pointer, value: text, marker, ...(aim && { aim }) },
    arguments: withValue(base, pointer, value),
  };
}

/** Calls that each differ from an accepted one in a single parameter. The most telling come first. */
export function probesFor(tool: unknown, accepted: Record<string, unknown>, world: World): PlannedProbe[] {
  const input = memberOf(tool, 'inputSchema');
  const whole: Place = { pointer: '', arguments: accepted };
  const all = [
    ...parametersOf(tool, world.places, accepted).flatMap((place) =>
      candidatesFor(targetOf(place), world).map((candidate) => ({ place, candidate })),
    ),
    ...unknownField({ schema: isObject(input) ? input : {}, valid: accepted }).map((candidate) => ({
      place: whole,
      candidate,
    })),
  ];
  return all
    .sort((a, b) => a.candidate.round - b.candidate.round)
    .slice(0, MAX_PROBES)
    .map(({ place, candidate }) => plan(nameOf(tool), place, candidate));
}
