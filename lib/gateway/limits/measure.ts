import { isObject, memberOf, textOf, type JsonObject } from '@/lib/audit/snapshot/json';
import type { Call } from '../call';
import { jsonIn, roleValues, valuesAt } from '../checks/values';
import { rulesOfTool } from '../rules/schemas';

const WRITES = /^(?:write|create|edit|move|delete|remove|rename|copy|save|make)(?![a-z])/;

/** One for a resource. For a tool that does not merely write, one for each path that it is given. */
export function filesRead({ method, tool, route, arguments: given }: Call): number {
  if (!tool) return method === 'resources/read' ? 1 : 0;
  if (WRITES.test(tool.name)) return 0;
  const listed = rulesOfTool(route.rules, tool.name)?.arguments.filter(({ kind }) => kind === 'path') ?? [];
  return Math.max(
    listed.flatMap(({ argument }) => valuesAt(given, argument)).length,
    roleValues(given, tool.definition.inputSchema).filter(({ role }) => role === 'path').length,
  );
}

/** The items of its outermost lists. Lists of objects are the records where there are any, and not lists of tags. */
function recordsIn(value: unknown): number {
  const lists: unknown[][] = [];
  const pending = [value];
  let keyed = 0;
  for (const next of pending) {
    if (Array.isArray(next)) lists.push(next);
    else if (isObject(next)) {
      const members = Object.values(next);
      // Records by their ids.
      if (members.every(isObject)) keyed = Math.max(keyed, members.length);
      for (const member of members) if (typeof member === 'object') pending.push(member);
    }
  }
  if (lists.length === 0) return Math.max(keyed, 1);
  const rows = lists.filter((list) => list.some((item) => typeof item === 'object'));
  return (rows.length > 0 ? rows : lists).reduce((sum, list) => sum + list.length, 0);
}

function recordsInBlock(block: unknown): number {
  const text = textOf(block, 'text') ?? textOf(memberOf(block, 'resource'), 'text') ?? '';
  const whole = jsonIn(text);
  if (whole) return recordsIn(whole);
  return Math.max(1, text.match(/^\{.*\}\r?$/gm)?.length ?? 0);
}

/** Structured content and text usually say the same, so the larger count stands. */
export function countRecords(result: JsonObject): number {
  if (result.isError === true) return 0;
  const blocks = [result.content, result.contents, result.messages].filter(Array.isArray).flat();
  const inBlocks = blocks.reduce((sum: number, block) => sum + recordsInBlock(block), 0);
  return Math.max(inBlocks, result.structuredContent === undefined ? 0 : recordsIn(result.structuredContent));
}
