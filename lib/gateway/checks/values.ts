import { isObject, memberOf, tryJson } from '@/lib/audit/snapshot/json';
import { rolesOf, type Role } from '@/lib/audit/snapshot/parameter-role';

/** What is left of a dotted path below `key`: empty if it ends there, null if it leads elsewhere. */
export function below(path: string, key: string): string | null {
  const head = [key, '*'].find((name) => path === name || path.startsWith(`${name}.`));
  return head === undefined ? null : path.slice(head.length + 1);
}

/** Through upper case, so that the long s and the Kelvin sign fold as they do in Go. */
const folded = (text: string): string => text.toUpperCase().toLowerCase();

/** Every value at a dotted path, through lists. Case does not count, since some servers ignore it in names. */
export function valuesAt(value: unknown, path: string): unknown[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  if (path === '') return [value];
  // Some servers parse JSON text where they expect an object.
  const holder = typeof value === 'string' ? jsonIn(value) : value;
  if (Array.isArray(holder)) return valuesAt(holder, path);
  if (!isObject(holder)) return [];
  return Object.entries(holder).flatMap(([key, member]) => {
    const rest = below(folded(path), folded(key));
    return rest === null ? [] : valuesAt(member, rest);
  });
}

export interface RoleValue {
  /** Dotted, without the positions in lists. */
  path: string;
  role: Role;
  text: string;
}

/** Every string in a call's arguments, with what its name and schema say that it is for. */
export function roleValues(value: unknown, schema: unknown, path = '', role: Role = 'text'): RoleValue[] {
  if (typeof value === 'string') return [{ path, role, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => roleValues(item, memberOf(schema, 'items'), path, role));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    if (typeof member !== 'string' && typeof member !== 'object') return [];
    const inner = memberOf(memberOf(schema, 'properties'), key);
    return roleValues(member, inner, path ? `${path}.${key}` : key, rolesOf(key, inner)[0]);
  });
}

/** The object or list that a text spells, if it does. */
export function jsonIn(text: string): object | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  return tryJson(text.trim()) as object | undefined;
}
