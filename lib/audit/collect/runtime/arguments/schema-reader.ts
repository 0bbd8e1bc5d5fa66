import { isObject } from '@/lib/audit/snapshot/json';
import { keysOf, listOf, memberOf, propertiesOf, requiredOf, type Schema } from './schema';

const MAX_ALTERNATIVES = 12;
const MAX_NESTING = 12;
/** For one tool, so that schemas which multiply each other stay cheap. */
const MAX_MERGES = 20_000;
const KEYWORDS = `type const enum default examples example format pattern minLength maxLength minimum maximum
  exclusiveMinimum exclusiveMaximum multipleOf items prefixItems minItems maxItems uniqueItems properties required
  additionalProperties patternProperties propertyNames minProperties description title contentEncoding`.split(/\s+/);

/** Reads one tool's input schema, however broken or hostile. */
export class SchemaReader {
  private readonly known = new Map<object, Schema[]>();
  private merges = 0;

  constructor(private readonly root: unknown) {}

  /** The plain schemas that a value may follow, null last. There is always one. */
  alternatives(schema: unknown, depth = 0): Schema[] {
    if (!isObject(schema) || depth > MAX_NESTING) return [{}];
    const known = this.known.get(schema);
    if (known) return known;
    this.known.set(schema, [{}]);
    const read = (part: unknown): Schema[] => this.alternatives(part, depth + 1);
    const choices = [
      ...(typeof schema.$ref === 'string' ? [read(this.resolve(schema.$ref))] : []),
      ...listOf(schema.allOf, MAX_ALTERNATIVES).map(read),
      listOf(schema.anyOf, MAX_ALTERNATIVES).flatMap(read),
      exclusive(listOf(schema.oneOf, MAX_ALTERNATIVES).flatMap(read).slice(0, MAX_ALTERNATIVES)),
      Array.isArray(schema.type) ? listOf(schema.type, 7).map((type) => ({ type })) : [],
    ];
    let all: Schema[] = [Object.fromEntries(KEYWORDS.filter((key) => key in schema).map((key) => [key, schema[key]]))];
    for (const options of choices.filter(({ length }) => length > 0)) {
      const some = options.slice(0, MAX_ALTERNATIVES);
      all = all.flatMap((left) => some.map((right) => this.merge(left, right))).slice(0, MAX_ALTERNATIVES);
    }
    all.sort((a, b) => Number(a.type === 'null') - Number(b.type === 'null'));
    this.known.set(schema, all);
    return all;
  }

  private resolve(reference: string): unknown {
    if (!reference.startsWith('#')) return undefined;
    return keysOf(reference.slice(1, 1000).replaceAll('%24', '$').replaceAll('%20', ' ')).reduce(memberOf, this.root);
  }

  private merge(left: Schema, right: Schema): Schema {
    if (++this.merges > MAX_MERGES) return left;
    const merged: Schema = { ...right, ...left, type: typeof left.type === 'string' ? left.type : right.type };
    if (left.required && right.required) merged.required = [...requiredOf(left), ...requiredOf(right)];
    if (left.properties && right.properties) {
      const properties = new Map(propertiesOf(left));
      this.merges += properties.size + propertiesOf(right).length;
      for (const [name, schema] of propertiesOf(right)) {
        properties.set(name, properties.has(name) ? { allOf: [schema, properties.get(name)] } : schema);
      }
      const banned = [left, right].flatMap((side) =>
        [...properties.keys()].filter((name) => memberOf(side.properties, name) === false),
      );
      merged.properties = Object.fromEntries([...properties, ...banned.map((name) => [name, false])]);
    }
    return merged;
  }
}

/** Forms that differ only in what they require must each leave out what the others require. */
function exclusive(forms: Schema[]): Schema[] {
  if (forms.some((form) => form.properties)) return forms;
  return forms.map((form) => {
    const own = new Set(requiredOf(form));
    const rivals = forms.flatMap(requiredOf).filter((name) => !own.has(name));
    return rivals.length > 0 ? { ...form, properties: Object.fromEntries(rivals.map((name) => [name, false])) } : form;
  });
}
