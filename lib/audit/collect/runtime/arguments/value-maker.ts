import { isObject } from '@/lib/audit/snapshot/json';
import type { Places } from '../world/world';
import { itemField, nameInWords, propertyField, rootField, type Field } from './field';
import { PatternReader } from './pattern';
import { rolesOf } from './roles';
import { MAX_TEXT, numberFor, stringsFor } from './scalars';
import { choicesOf, hasType, memberOf, numberOf, propertiesOf, requiredOf, tupleOf, typeOf } from './schema';
import { SchemaReader } from './schema-reader';

/** How one set of arguments differs from the next. */
export interface Style {
  /** Which optional parameters to fill. `targets` are those that say what to act on: paths, URLs and queries. */
  optional: 'none' | 'targets' | 'all';
  /** Which of a value's candidates to take. */
  choice: number;
  /** Paths in their other form: relative to the folder in place of absolute, or the reverse. */
  relative: boolean;
}

/** A place in an object or an array, with a field for each schema that it may follow. */
export interface Member {
  key: string;
  required: boolean;
  fields: Field[];
}

export const PLAIN: Style = { optional: 'none', choice: 0, relative: false };
export const MAX_DEPTH = 8;
const MAX_OPTIONAL_DEPTH = 4;
const MAX_ITEMS = 20;
/** For one tool. */
const MAX_VALUES = 3000;
/** Text counts as one more value for each this many characters. */
const VALUE_LENGTH = 50;
const TARGET_ROLES = ['file', 'output-file', 'folder', 'repository', 'url', 'host', 'query', 'command', 'code'];

/** Makes valid values for one tool. The same tool always gives the same values. */
export class ValueMaker {
  /** The whole input, once for each form that it may take. */
  readonly roots: Field[];
  private readonly reader: SchemaReader;
  private readonly patterns = new PatternReader();
  private readonly members = new Map<Field, Member[]>();
  private made = 0;

  constructor(
    tool: unknown,
    private readonly places: Places,
  ) {
    const schema = memberOf(tool, 'inputSchema');
    this.reader = new SchemaReader(schema);
    this.roots = this.reader.alternatives(schema).map((form) => rootField(tool, { ...form, type: 'object' }));
  }

  get isSpent(): boolean {
    return this.made > MAX_VALUES;
  }

  argumentsFor(root: Field, style: Style): Record<string, unknown> {
    return this.objectFor(root, style, 0);
  }

  valueFor(field: Field, style: Style, depth: number): unknown {
    if (++this.made > MAX_VALUES || depth > MAX_DEPTH) return null;
    const value = this.make(field, style, depth);
    const isText = typeof value === 'string' || choicesOf(field.schema).length > 0;
    this.made += (field.name.length + (isText ? JSON.stringify(value).length : 0)) / VALUE_LENGTH;
    return value;
  }

  private make(field: Field, style: Style, depth: number): unknown {
    const { schema } = field;
    const choices = choicesOf(schema).filter(isSmall);
    const preferred = choices.filter((value) => value === schema.default && value !== null);
    if (choices.length > 0) {
      return pick([...new Set([...preferred, ...choices.filter((value) => value !== null), ...choices])], style);
    }
    const type = typeOf(schema);
    if (type === 'object') return this.objectFor(field, style, depth);
    if (type === 'array') return this.arrayFor(field, style, depth);
    if (type === 'boolean') return schema.default === true;
    if (type === 'string')
      return pick(stringsFor(field, this.patterns.read(schema.pattern), this.places, style.relative), style);
    return type === 'null' ? null : numberFor(field, type === 'integer', style.choice);
  }

  /** An object's properties, a map's one entry, a tuple's members or a list's first item. */
  membersOf(field: Field): Member[] {
    const members = this.members.get(field) ?? this.readMembers(field);
    this.members.set(field, members);
    return members;
  }

  private readMembers(field: Field): Member[] {
    const { schema } = field;
    if (typeOf(schema) === 'array') {
      const items = tupleOf(schema).length > 0 ? tupleOf(schema) : [schema.items];
      return items.slice(0, Math.max(numberOf(schema.maxItems) ?? MAX_ITEMS, 0)).map((item, index) => ({
        key: String(index),
        required: true,
        fields: this.reader.alternatives(item).map((form) => itemField(field, form)),
      }));
    }
    if (typeOf(schema) !== 'object') return [];
    const properties = propertiesOf(schema).length > 0 ? propertiesOf(schema) : this.entryOf(field);
    const siblings = properties.map(([name]) => nameInWords(name));
    const required = new Set(requiredOf(schema));
    const atLeast = required.size > 0 ? 0 : (numberOf(schema.minProperties) ?? 0);
    this.made += properties.length;
    return properties.map(([key, property], index) => ({
      key,
      required: required.has(key) || index < atLeast,
      fields: this.reader.alternatives(property).map((form) => propertyField(field, key, form, siblings)),
    }));
  }

  private entryOf(field: Field): [string, unknown][] {
    const { additionalProperties, patternProperties, propertyNames } = field.schema;
    const [pattern, patterned] = Object.entries(isObject(patternProperties) ? patternProperties : {})[0] ?? [];
    const value = patterned ?? additionalProperties;
    if (!value || (field.name === '' && !(isObject(value) && 'type' in value))) return [];
    const names = { pattern, ...this.reader.alternatives(propertyNames)[0], type: 'string' };
    return [[String(this.valueFor(propertyField(field, 'name', names, []), PLAIN, 0)), value]];
  }

  private objectFor(field: Field, style: Style, depth: number): Record<string, unknown> {
    const entries = this.membersOf(field).flatMap(({ key, required, fields }) => {
      const [first] = fields;
      if (!first || this.isSpent || !(required || isWanted(first, style, depth))) return [];
      const usable = fields.filter(({ schema }) => schema.type !== 'null');
      // A schema that refers to itself ends where it may be null.
      const form =
        (depth >= MAX_OPTIONAL_DEPTH ? fields.find((other) => !usable.includes(other)) : null) ?? pick(usable, style);
      return [[key, this.valueFor(form ?? first, style, depth + 1)]];
    });
    return Object.fromEntries(entries);
  }

  private arrayFor(field: Field, style: Style, depth: number): unknown[] {
    const members = this.membersOf(field);
    const least = Math.min(numberOf(field.schema.minItems) ?? 0, MAX_ITEMS);
    const length = Math.max(least, depth > MAX_OPTIONAL_DEPTH ? 0 : members.length);
    return Array.from({ length }, (_, index) => (members[index] ?? members.at(-1))?.fields[0]).flatMap(
      (item, index) => {
        if (!item || this.isSpent) return [];
        const choice = style.choice + (members.length === 1 ? index : 0);
        const value = this.valueFor(item, { ...style, choice }, depth + 1);
        const isFree = hasType('', item.schema) && !['enum', 'format', 'pattern'].some((key) => key in item.schema);
        return [index > 0 && isFree && field.schema.uniqueItems ? `${String(value)}${index}` : value];
      },
    );
  }
}

function pick<Value>(values: Value[], { choice }: Style): Value | undefined {
  return values[Math.min(choice, values.length - 1)];
}

function isSmall(value: unknown): boolean {
  if (typeof value === 'string') return value.length <= MAX_TEXT;
  if (typeof value !== 'object' || value === null) return true;
  const members = Object.values(value);
  return members.length <= MAX_ITEMS && members.every((member) => typeof member !== 'object' && isSmall(member));
}

function isWanted(field: Field, { optional }: Style, depth: number): boolean {
  if (optional === 'none' || depth >= MAX_OPTIONAL_DEPTH) return false;
  return optional === 'all' || TARGET_ROLES.includes(rolesOf(field)[0]);
}
