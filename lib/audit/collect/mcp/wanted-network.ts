import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import type { Gateway } from '../network/gateway';
import type { SandboxSpec } from '../sandbox/spec';
import type { LiveListing } from './list-catalogue';

export type Outcome = LiveListing | CollectError;

const MAX_NAMED = 5;
const NETWORK_ERROR =
  /fetch failed|getaddrinfo|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|network is unreachable|name resolution|dial tcp/i;
const DESTINATIONS = [
  /(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|dial tcp:? (?:lookup)?) ?([a-z\d][\w.:-]{0,253}[a-z\d])/gi,
  /\bhost(?:name)?[=:] ?['"]([\w.-]{1,253})['"]/gi,
];

/** Whether the listing failed, broke off or is empty, as it is when a server swallows its own failure to fetch. */
export function mayNeedNetwork(outcome: Outcome): boolean {
  const fault = outcome instanceof CollectError ? outcome : outcome.cutShort;
  if (fault || outcome instanceof CollectError) return fault?.code !== 'too-large';
  return Object.values(outcome.catalogue).every((list) => !Array.isArray(list) || list.length === 0);
}

/** The outcome, made incomplete and explained if the server wanted a destination that it did not get. */
export function blameNetwork(
  outcome: Outcome,
  gateway: Gateway | null,
  spec: SandboxSpec,
  { surface, listingHosts }: CollectOptions,
): Outcome {
  const fault = outcome instanceof CollectError ? outcome : outcome.cutShort;
  const problems = [...(gateway?.problems ?? [])].slice(0, 2).map((problem) => restoreCase(problem, spec));
  const refused = [...(gateway?.refused ?? [])].slice(0, MAX_NAMED).join(', ');
  const wanted = refused || (problems.length > 0 ? null : namedInErrors(fault?.output ?? ''));
  if (!wanted && problems.length === 0) return outcome;

  const { network, catalogue, variables } = FIXES[surface];
  const alternative = `Or ${catalogue.charAt(0).toLowerCase()}${catalogue.slice(1)}`;
  const why = listingHosts?.length ? 'which is not allowed for listing' : 'and the sandbox has no network';
  const reached = wanted && `${restoreCase(wanted, spec)}${settingsNaming(wanted, spec)}`;
  const needs = reached ? [`The server tried to reach ${reached}, ${why}.`, network, alternative] : [];
  // The lookup may be incidental, such as a check for updates, so the first explanation stays.
  const first = fault?.message ?? 'The server listed nothing.';
  const diedOfIt = reached && NETWORK_ERROR.test(fault?.output ?? '');
  const message = [diedOfIt ? first.replace(` ${variables}`, '') : first, ...problems, ...needs].join(' ');
  const code = fault?.code === 'protocol' ? 'unreachable' : (fault?.code ?? 'partial-list');
  const error = new CollectError(code, message, fault?.output);
  return outcome instanceof CollectError ? error : { ...outcome, cutShort: error };
}

/** For when no lookup was seen: the server used an address on an unusual port, or lookups cannot be watched here. */
function namedInErrors(output: string): string | null {
  if (!NETWORK_ERROR.test(output)) return null;
  const hosts = DESTINATIONS.flatMap((pattern) => [...output.matchAll(pattern)].map((match) => match[1]));
  return [...new Set(hosts)].slice(0, MAX_NAMED).join(', ') || 'an address that its error does not name';
}

/** A variable's value may be redacted from the message, and its name then tells which host is meant. */
function settingsNaming(wanted: string, { env }: SandboxSpec): string {
  const hosts = wanted.split(', ').map((destination) => destination.replace(/:\d+$/, ''));
  const names = Object.entries(env).flatMap(([name, value]) =>
    value.split(/[/@:]/).some((part) => hosts.includes(part.toLowerCase())) ? name : [],
  );
  return names.length > 0 ? ` (see ${names.slice(0, MAX_NAMED).join(', ')})` : '';
}

/** Host names are in lower case, in which a secret inside one would escape redaction. */
function restoreCase(text: string, { env, argv }: SandboxSpec): string {
  return [...Object.values(env), ...argv.map((argument) => argument.slice(argument.indexOf('=') + 1))]
    .filter((value) => value.length >= 8)
    .reduce((restored, value) => restored.replaceAll(value.toLowerCase(), () => value), text);
}
