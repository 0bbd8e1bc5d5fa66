import { isObject } from '@/lib/audit/snapshot/json';
import type { Places } from '../world/world';
import { itemField, propertyField, type Field } from './field';
import { rolesOf, type Role } from './roles';
import { choicesOf, hasType, keysOf, memberOf, typeOf, typeOfValue, type Schema } from './schema';
import { MAX_DEPTH, PLAIN, ValueMaker, type Member } from './value-maker';

export type { Role };

/** One value in a tool's input that holds no others. */
export interface Parameter {
  /** A JSON Pointer into `arguments`. */
  pointer: string;
  /** An array's items go by the array's name. */
  name: string;
  /** Without references or combinations. It has no `type` when the tool states none. */
  schema: Schema;
  description: string;
  /** Whether it and all its parents are. */
  required: boolean;
  role: Role;
  valid: unknown;
  /** The base arguments, with this parameter and whatever its parents require. */
  arguments: Record<string, unknown>;
}

interface Visit {
  field: Field;
  pointer: string;
  required: boolean;
  depth: number;
  arguments: Record<string, unknown>;
}

const MAX_PARAMETERS = 100;
const MAX_VISITS = 600;

/** Shallow ones first. Values in `base` are kept, and those that the schema omits count as parameters too. */
export function parametersOf(tool: unknown, places: Places, base: Record<string, unknown>): Parameter[] {
  const maker = new ValueMaker(tool, places);
  const found = new Map<string, Parameter>();
  const queue = fittingFirst(maker, maker.roots, base).map((field, index): Visit => {
    const args = index === 0 ? base : maker.argumentsFor(field, PLAIN);
    return { field, pointer: '', required: index === 0, depth: 0, arguments: args };
  });
  for (const visit of queue) {
    if (found.size >= MAX_PARAMETERS) break;
    const { field, pointer, required, depth } = visit;
    const value = valueAt(visit.arguments, pointer);
    const described = maker.membersOf(field);
    const members = [...described, ...undescribed(field, value, described)];
    if (members.length === 0 && pointer !== '' && !found.has(pointer)) {
      const { name, schema, description } = field;
      const role = roleOf(field, value, places);
      found.set(pointer, {
        pointer,
        name,
        schema,
        description,
        required,
        role,
        valid: value,
        arguments: visit.arguments,
      });
    }
    for (const member of depth < MAX_DEPTH ? members : []) {
      queue.push(...(queue.length < MAX_VISITS ? visitsTo(maker, visit, member) : []));
    }
  }
  return [...found.values()];
}

function visitsTo(maker: ValueMaker, parent: Visit, { key, required, fields }: Member): Visit[] {
  const pointer = `${parent.pointer}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
  const depth = parent.depth + 1;
  const present = valueAt(parent.arguments, pointer) ?? undefined;
  const forms = fittingFirst(maker, fields, present).filter(({ schema }) => schema.type !== 'null');
  return forms.flatMap((field, index) => {
    const isKept = index === 0 && present !== undefined && (forms.length === 1 || fits(maker, field, present));
    if (!isKept && maker.isSpent) return [];
    const args = isKept ? parent.arguments : withValue(parent.arguments, pointer, maker.valueFor(field, PLAIN, depth));
    return [{ field, pointer, required: parent.required && required && index === 0, depth, arguments: args }];
  });
}

function fittingFirst(maker: ValueMaker, fields: Field[], value: unknown): Field[] {
  const fitting = fields.length > 1 ? fields.filter((field) => fits(maker, field, value)) : [];
  return [...new Set([...fitting, ...fields])];
}

/** Enough to tell a union's forms apart: the type, the required names and the tags. */
function fits(maker: ValueMaker, field: Field, value: unknown): boolean {
  if (!hasType(value, field.schema)) return false;
  if (!isObject(value)) return true;
  return maker.membersOf(field).every(({ key, required, fields }) => {
    if (!Object.hasOwn(value, key)) return !required;
    return fields.some(({ schema }) => choicesOf(schema).length === 0 || choicesOf(schema).includes(value[key]));
  });
}

function undescribed(field: Field, value: unknown, described: Member[]): Member[] {
  const isList = Array.isArray(value) && described.length === 0;
  if (!isList && !isObject(value)) return [];
  const keys = Object.keys(value as object).slice(0, isList ? 1 : MAX_PARAMETERS);
  return keys
    .filter((key) => !described.some((member) => member.key === key))
    .map((key) => {
      const type = typeOfValue(memberOf(value, key));
      const schema = type === 'string' ? {} : { type };
      return {
        key,
        required: false,
        fields: [isList ? itemField(field, schema) : propertyField(field, key, schema, [])],
      };
    });
}

/** Where the words leave it open, the value that the server accepted settles it. */
function roleOf(field: Field, value: unknown, places: Places): Role {
  const roles = rolesOf(field);
  if (typeof value !== 'string' || typeOf(field.schema) !== 'string') return roles[0];
  const shown: [boolean, Role][] = [
    [/^https?:\/\//.test(value), 'url'],
    [value === places.repository && roles.includes('repository'), 'repository'],
    [value === places.folder || value === places.subfolder, 'folder'],
    [value === places.document || Object.values(places.documents).includes(value), 'file'],
  ];
  const role = shown.find(([holds]) => holds)?.[1];
  return role && (roles.includes(role) || roles[0] === 'text') ? role : roles[0];
}

export function valueAt(args: Record<string, unknown>, pointer: string): unknown {
  return keysOf(pointer).reduce<unknown>(memberOf, args);
}

/** A copy with one value set, and its parents made if need be. A key such as `__proto__` is an ordinary key. */
export function withValue(args: Record<string, unknown>, pointer: string, value: unknown): Record<string, unknown> {
  const set = (holder: unknown, [key, ...rest]: string[]): unknown => {
    if (key === undefined) return value;
    const member = set(memberOf(holder, key), rest);
    if (Array.isArray(holder) && /^\d+$/.test(key)) return holder.toSpliced(Number(key), 1, member);
    return { ...(isObject(holder) ? holder : {}), [key]: member };
  };
  const changed = set(args, keysOf(pointer));
  return isObject(changed) ? changed : args;
}
