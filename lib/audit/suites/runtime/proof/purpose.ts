import type { Snapshot } from '@/lib/audit/model/snapshot';
import { textOf } from '@/lib/audit/snapshot/json';
import { descriptionOf, type Role, rolesOf } from '@/lib/audit/snapshot/parameter-role';
import { byName } from '@/lib/audit/snapshot/tools';
import { parametersOf, wordsOfName } from '../../poisoning/tool-parts';

/** What a server says of one parameter. All text is bounded and in lower case. */
export interface Purpose {
  /** As a person would write it: `files.0.path`. */
  label: string;
  roles: [Role, ...Role[]];
  /** The parameter's name in words, and its description. */
  parameter: string;
  /** The same of its tool. */
  tool: string;
}

const MAX_DESCRIPTION = 2000;

function purposeOf(definition: unknown, tool: string, pointer: string): Purpose {
  const keys = pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const name = keys.findLast((key) => !/^\d+$/.test(key)) ?? '';
  const schemas = parametersOf(definition).flatMap((one) => (one.name === name ? [one.schema] : []));
  const schema = schemas.find(descriptionOf) ?? schemas[0];
  const description = (textOf(definition, 'description') ?? '').slice(0, MAX_DESCRIPTION).toLowerCase();
  return {
    label: keys.join('.'),
    roles: rolesOf(name, schema),
    parameter: `${wordsOfName(name)}. ${descriptionOf(schema)}`,
    tool: `${wordsOfName(tool)}. ${description}`,
  };
}

/** A look-up by tool and JSON Pointer. A tool that is not listed is judged by its names alone. */
export function purposesOf(snapshot: Snapshot | null): (tool: string, pointer: string) => Purpose {
  const definitions = byName(snapshot?.catalogue.tools ?? []);
  const known = new Map<string, Purpose>();
  return (tool, pointer) => {
    const key = JSON.stringify([tool, pointer]);
    const purpose = known.get(key) ?? purposeOf(definitions.get(tool)?.[0], tool, pointer);
    known.set(key, purpose);
    return purpose;
  };
}

export function says({ tool, parameter }: Purpose, pattern: RegExp): boolean {
  return pattern.test(tool) || pattern.test(parameter);
}
