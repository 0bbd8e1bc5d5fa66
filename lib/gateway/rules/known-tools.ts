import { isObject, memberOf, textOf } from '@/lib/audit/snapshot/json';
import type { LoadedServer } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import type { Tx } from '@/lib/platform/db';
import type { KnownTool } from './schemas';

const MAX_DEPTH = 4;
const MAX_ARGUMENTS = 200;

/** The keywords with which a schema takes fields that its `properties` do not list. */
const WIDENING = [
  ...['additionalProperties', 'unevaluatedProperties', 'patternProperties', 'dependentSchemas', 'dependencies'],
  ...['allOf', 'anyOf', 'oneOf', '$ref', 'if'],
];

function argumentsIn(schema: unknown, depth = 1): string[] {
  const properties = memberOf(schema, 'properties') ?? memberOf(memberOf(schema, 'items'), 'properties');
  if (!isObject(properties) || depth > MAX_DEPTH) return [];
  return Object.entries(properties).flatMap(([name, inner]) => {
    const below = argumentsIn(inner, depth + 1);
    return below.length > 0 ? below.map((rest) => `${name}.${rest}`) : [name];
  });
}

/** The tools that are approved or may soon be, so that their rules can be written ahead. */
export async function knownTools(tx: Tx, { approval, live, candidate }: LoadedServer): Promise<KnownTool[]> {
  const tools = new Map<string, KnownTool>();
  for (const id of new Set([approval, live, candidate].flatMap((holder) => holder?.snapshot?.id ?? []))) {
    for (const definition of (await readSnapshot(tx, id)).catalogue.tools) {
      const [name, schema] = [textOf(definition, 'name'), memberOf(definition, 'inputSchema')];
      if (!name) continue;
      const earlier = tools.get(name);
      const names = [...new Set([...(earlier?.arguments ?? []), ...argumentsIn(schema)])];
      const isOpen = !memberOf(schema, 'properties') || WIDENING.some((keyword) => memberOf(schema, keyword));
      const takesOthers = isOpen || names.length > MAX_ARGUMENTS || earlier?.takesOthers === true;
      tools.set(name, { name, arguments: names.slice(0, MAX_ARGUMENTS), takesOthers });
    }
  }
  return [...tools.values()];
}
