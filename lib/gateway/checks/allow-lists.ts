import { shorten } from '@/lib/audit/text/shorten';
import type { Call } from '../call';
import type { Caller } from '../callers/caller';
import type { Denial } from '../controls';
import { isOn, rulesOfTool, type ArgumentKind, type ArgumentRule, type Defence } from '../rules/schemas';
import { destinationsOf, isAllowedDestination, isInternal, possibleHostsOf } from './destinations';
import { isAllowedPath } from './paths';
import { hasOnlyListedOptions, isListedValue } from './patterns';
import { below, roleValues, valuesAt, type RoleValue } from './values';

interface Kind {
  control: Defence;
  allows(value: string, entries: string[], caller: Caller): boolean;
  must: string;
}

const KINDS: Record<ArgumentKind, Kind> = {
  id: { control: 'id-list', allows: isListedValue, must: 'be one of the allowed ids' },
  path: { control: 'path-list', allows: isAllowedPath, must: 'be inside an allowed folder, with no ".."' },
  destination: { control: 'destination-list', allows: isAllowedDestination, must: 'name an allowed destination' },
  option: {
    control: 'option-list',
    allows: hasOnlyListedOptions,
    must: 'hold only allowed options, and no shell syntax',
  },
  tenant: { control: 'tenant', allows: (value, _, { tenant }) => value === tenant, must: 'be your token’s tenant' },
  user: {
    control: 'tenant',
    allows: (value, _, { id, actor, workload }) => [id, actor, workload].includes(value),
    must: 'be the user that your token names',
  },
};

const TENANT_NAME = /^tenant[_-]?(?:id)?$/i;
const MAIL_FIELD = /(?:^|\.)(?:to|b?cc|recipients?|e?mails?)$/i;

function argumentRules({ route, tool }: Call): ArgumentRule[] {
  return rulesOfTool(route.rules, tool?.name)?.arguments ?? [];
}

function covers({ argument }: ArgumentRule, path: string): boolean {
  return path.split('.').reduce<string | null>((rest, key) => rest && below(rest, key), argument) === '';
}

export function isListedAs(call: Call, path: string, ...kinds: ArgumentKind[]): boolean {
  return argumentRules(call).some((rule) => kinds.includes(rule.kind) && covers(rule, path));
}

/** An argument that is plainly the tenant needs no rule. */
function impliedRules(call: Call): ArgumentRule[] {
  if (call.caller.tenant === null || !call.tool) return [];
  return Object.keys(call.arguments)
    .filter((name) => TENANT_NAME.test(name) && !argumentRules(call).some((rule) => covers(rule, name)))
    .map((argument) => ({ argument, kind: 'tenant', allow: [], required: true }));
}

export function listDenial(call: Call): Denial | null {
  for (const { argument, kind, allow, required } of [...argumentRules(call), ...impliedRules(call)]) {
    const { control, allows, must } = KINDS[kind];
    if (!isOn(call.route.rules, control)) continue;
    const values = valuesAt(call.arguments, argument);
    const isMissing = values.length === 0 && (required || control === 'tenant');
    if (isMissing || values.some((value) => typeof value === 'object' || !allows(String(value), allow, call.caller))) {
      return { control, message: `The argument ${argument} must ${isMissing ? 'be given, and ' : ''}${must}.` };
    }
  }
  return null;
}

function reachesOut({ tool }: Call): boolean {
  return tool?.capabilities.some((can) => can === 'sends-outward' || can === 'untrusted-content') ?? false;
}

/** The arguments that say where a call goes. */
export function aimsOf(call: Call): RoleValue[] {
  const { uri } = call.params;
  if (!call.tool)
    return typeof uri === 'string' && /^\s*https?:/i.test(uri) ? [{ path: 'uri', role: 'url', text: uri }] : [];
  return roleValues(call.arguments, call.tool.definition.inputSchema).filter(
    ({ path, role, text }) =>
      role === 'url' ||
      role === 'service' ||
      isListedAs(call, path, 'destination') ||
      (reachesOut(call) &&
        (/^\s*(?:https?|wss?|ftp):\S+\s*$/i.test(text) || (MAIL_FIELD.test(path) && text.includes('@')))),
  );
}

function hostsOf({ text }: RoleValue): ReturnType<typeof possibleHostsOf> {
  return possibleHostsOf(text).filter(({ host, isUrl }) => isUrl || /[.:]|^localhost$/.test(host));
}

/** For an argument with no list of its own. */
export function internalDenial(call: Call, aims: RoleValue[]): (Denial & { destination: string | null }) | null {
  if (!isOn(call.route.rules, 'destination-list')) return null;
  for (const aim of aims.filter(({ path }) => !isListedAs(call, path, 'destination'))) {
    const internal = hostsOf(aim).find(({ host, isUrl }) => isInternal(host, isUrl));
    if (!internal && !(reachesOut(call) && /^\s*(?:view-source:)?file:/i.test(aim.text))) continue;
    const message = `The argument ${shorten(aim.path, 100)} names an internal address. A reviewer can allow it in the gateway rules.`;
    return { control: 'destination-list', message, destination: internal ? shorten(internal.host, 253) : null };
  }
  return null;
}

/** The host for the call log. */
export function destinationOf(aims: RoleValue[]): string | null {
  for (const aim of aims) {
    const host = aim.text.includes('@') ? (destinationsOf(aim.text) ?? hostsOf(aim))[0]?.host : hostsOf(aim)[0]?.host;
    if (host) return shorten(host, 253);
  }
  return null;
}
