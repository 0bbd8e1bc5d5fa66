import { isObject, memberOf, textOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { nameOf } from '@/lib/audit/snapshot/tools';
import type { Denial } from '../controls';
import { keyOf, type DefinitionKind } from '../policy/definitions';
import type { Route } from '../route';

type Withheld = ReadonlySet<string>;
const NOTHING: Withheld = new Set();

function changeDenial(route: Route, key: string, withheld: Withheld): Denial | null {
  if (!route.changed.has(key) && !withheld.has(key)) return null;
  const message = 'The server no longer offers this as it was approved. It is withheld until it is approved again.';
  return { control: 'definition', message };
}

export function toolDenial(route: Route, name: string, withheld = NOTHING): Denial | null {
  if (route.tools.has(name)) return changeDenial(route, keyOf('tools', name), withheld);
  return { control: 'tool-list', message: 'This tool is not approved for this server’s stage. List the tools again.' };
}

/** The approved definitions that are still offered as they were approved. */
export function served(route: Route, kind: DefinitionKind, withheld: Withheld): JsonObject[] {
  const approved =
    kind === 'tools' ? [...route.tools.values()].map(({ definition }) => definition) : route.snapshot.catalogue[kind];
  return approved.filter(isObject).filter((entry) => !changeDenial(route, keyOf(kind, nameOf(entry)), withheld));
}

function entryDenial(route: Route, kind: DefinitionKind, entry: unknown, withheld: Withheld): Denial | null {
  if (entry) return changeDenial(route, keyOf(kind, nameOf(entry)), withheld);
  return { control: 'definition', message: 'This prompt or template is not in the server’s approval.' };
}

/** Why a request may not name the tool, prompt or template that it does, or null. */
export function definitionDenial(route: Route, method: string, params: JsonObject, withheld = NOTHING): Denial | null {
  if (method === 'tools/call') return toolDenial(route, params.name as string, withheld);
  if (method !== 'prompts/get' && method !== 'completion/complete') return null;
  const { prompts, resourceTemplates, resources } = route.snapshot.catalogue;
  const target = method === 'prompts/get' ? params : params.ref;
  if (memberOf(target, 'type') !== 'ref/resource') {
    const prompt = prompts.find((entry) => textOf(entry, 'name') === memberOf(target, 'name'));
    return entryDenial(route, 'prompts', prompt, withheld);
  }
  const uri = memberOf(target, 'uri');
  if (resources.some((entry) => textOf(entry, 'uri') === uri)) return null;
  const template = resourceTemplates.find((entry) => textOf(entry, 'uriTemplate') === uri);
  return entryDenial(route, 'resourceTemplates', template, withheld);
}
