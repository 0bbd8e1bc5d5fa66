import { posix } from 'node:path';
import { CONSTRUCTOR } from '../syntax/tree';
import type { Run } from './run';
import { fieldOf } from './schemas';
import {
  constant,
  either,
  isTainted,
  itemsOf,
  listOf,
  MAX_ITEMS,
  optionsOf,
  outside,
  stringOf,
  UNKNOWN,
} from './values';
import type { Thing, Value } from './values';

/** Stands for a member that an argument chose, which may be the prototype. */
export const CHOSEN = outside('[chosen]');
const GLOBAL_OBJECTS = /^(globalThis|global|window)$/;
const SAME_TEXT = /^(href|host|hostname|netloc|origin|parent|parents)$/;

/** A member of an object or of what it is based on. */
export function findMember(object: Thing, key: string, depth = 0): Value | undefined {
  const own = object.members.get(key);
  if (own || depth > 6) return own;
  for (const base of object.bases) {
    const found = base.is === 'object' ? findMember(base, key, depth + 1) : base.is === 'taint' && fieldOf(base, key);
    if (found) return found;
  }
  return undefined;
}

function objectMember(run: Run, object: Thing, key: string): Value {
  const found = findMember(object, key === '__init__' ? CONSTRUCTOR : key);
  if (found?.is === 'function' && !found.self) {
    const method = { ...found, self: object };
    const { node, scope } = found;
    return node.trait === 'getter'
      ? run.call(method, { name: key, args: [], module: scope.module, at: node.at })
      : method;
  }
  if (found) return found;
  if (key === 'prototype' || (key === 'default' && object.role === 'module')) return object;
  const inPackage = object.module?.path.endsWith('__init__.py') && posix.join(object.module.path, '..', key);
  const base = object.bases.find(({ is }) => is === 'outside');
  return (inPackage && run.modules.pythonAt(run, inPackage)) || (base ? member(run, base, key) : UNKNOWN);
}

export function member(run: Run, of: Value, key: string): Value {
  switch (of.is) {
    case 'object':
      return objectMember(run, of, key);
    case 'outside':
      if (key === 'default' || key === 'promises') return of;
      if (key === 'sep') return constant('/');
      return outside(GLOBAL_OBJECTS.test(of.name) ? key : `${of.name}.${key}`);
    case 'taint':
      if (key === 'length' || key === 'searchParams' || key === 'protocol' || key === 'scheme') return UNKNOWN;
      return of.argument && (SAME_TEXT.test(key) || /^\d/.test(key)) && !of.schema ? of : fieldOf(of, key);
    case 'text':
      return SAME_TEXT.test(key) ? of : UNKNOWN;
    case 'list':
      return /^\d+$/.test(key) ? (of.items[Number(key)] ?? either(of.items)) : UNKNOWN;
    case 'schema':
      return key === 'shape' ? of : (of.fields?.get(key) ?? UNKNOWN);
    case 'literal':
      return key === 'value' ? of : UNKNOWN;
    case 'function':
      return key === 'default' ? of : UNKNOWN;
    case 'either':
      return either(of.options.filter(({ is }) => is !== 'literal').map((one) => member(run, one, key)));
    case 'by-tool':
      return { is: 'by-tool', entries: of.entries.map(([tool, one]) => [tool, member(run, one, key)]) };
    default:
      return UNKNOWN;
  }
}

export function entriesOf(object: Thing): [string, Value][] {
  const entries: [string, Value][] = [];
  for (const entry of object.members) if (entries.push(entry) >= MAX_ITEMS) break;
  return entries;
}

export function pairsOf(value: Value): Value {
  if (value.is === 'either') return listOf(value.options.flatMap((one) => itemsOf(pairsOf(one))));
  if (value.is !== 'object') return listOf(itemsOf(value).map((item) => listOf([item, item])));
  return listOf(entriesOf(value).map(([key, one]) => listOf([constant(key), one])));
}

/** A table's entries, or an instance's methods, by the name of the tool that picks each. */
function byTool(run: Run, table: Thing, prefix = ''): Value {
  const [type] = table.bases;
  const methods = type?.is === 'object' && type.role === 'class' ? entriesOf(type) : [];
  const all = [...entriesOf(table), ...methods.map(([key]) => [key, member(run, table, key)] as const)];
  const chosen = all.filter(([key]) => key.startsWith(prefix));
  return { is: 'by-tool', entries: chosen.map(([key, value]) => [key.slice(prefix.length), value]) };
}

/** `of[key]`. What an argument picks from the server's own table is the server's, not the argument. */
export function lookUp(run: Run, of: Value, key: Value): Value {
  if (key.is === 'literal') return member(run, of, stringOf(key) ?? String(key.value));
  const table = key.is === 'tool-name' && optionsOf(of).find((one) => one.is === 'object');
  if (table) return byTool(run, table, key.prefix);
  const values = optionsOf(of).flatMap((one) => {
    if (one.is === 'outside' && one.name.endsWith('.Literal')) return [one];
    if (one.is !== 'object') return itemsOf(one);
    return one.members.size > 24 ? [UNKNOWN] : [...one.members.values(), ...itemsOf(one)];
  });
  return either(run.entry && isTainted(key) && !isTainted(of) ? [CHOSEN, ...values] : values);
}
