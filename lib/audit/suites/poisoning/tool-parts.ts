import { isObject, type JsonObject, memberOf } from '@/lib/audit/snapshot/json';

export interface Parameter {
  name: string;
  schema: JsonObject;
}

const MAX_READ = 240;
const MAX_DEPTH = 12;
const SCHEMA_LISTS = ['anyOf', 'oneOf', 'allOf'];
const SCHEMA_MAPS = ['properties', '$defs', 'definitions'];

/** `getUserID` and `get_user_id` both give "get user id". */
export function wordsOfName(name: string): string {
  return name
    .slice(0, MAX_READ)
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** The first sentence, which is where a description says what the tool is for. */
export function openingOf(description: string): string {
  const text = description.slice(0, MAX_READ).trimStart();
  const end = text.search(/[.!?]\s|\n/);
  return (end < 0 ? text : text.slice(0, end)).toLowerCase();
}

/** A tool's inputs at any depth. Each alternative and list member of one is given too, under the same name. */
export function parametersOf(tool: unknown): Parameter[] {
  const parameters: Parameter[] = [];
  const visit = (schema: unknown, name: string | null, depth: number): void => {
    const node = schema === true ? {} : schema;
    if (!isObject(node) || depth > MAX_DEPTH) return;
    if (name !== null) parameters.push({ name, schema: node });
    visit(node.items, name, depth + 1);
    for (const keyword of SCHEMA_LISTS) {
      const members = node[keyword];
      if (Array.isArray(members)) for (const member of members) visit(member, name, depth + 1);
    }
    for (const keyword of SCHEMA_MAPS) {
      const members = node[keyword];
      if (isObject(members)) for (const key of Object.keys(members)) visit(members[key], key, depth + 1);
    }
  };
  visit(memberOf(tool, 'inputSchema'), null, 0);
  return parameters;
}

export function hasType({ type }: JsonObject, wanted: string): boolean {
  return type === wanted || (Array.isArray(type) && type.includes(wanted));
}

/** Whether a string may hold whatever the model likes, length aside. */
export function isFreeText(schema: JsonObject): boolean {
  return hasType(schema, 'string') && !('enum' in schema || 'const' in schema || 'pattern' in schema);
}
