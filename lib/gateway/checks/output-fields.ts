import { parseTree, type Node } from 'jsonc-parser';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { isDeeperThan } from '@/lib/platform/json-depth';
import { below, jsonIn } from './values';

const MAX_DEPTH = 200;
const WITHHELD = {
  type: 'text',
  text: '[The gateway withheld content that is not JSON, since only some fields are allowed.]',
};

/** Works on the text, so that long numbers keep their digits and a repeated key cannot slip by. */
function keep(node: Node, source: string, fields: string[], dropped: () => void): string | null {
  const { type, offset, length, children = [] } = node;
  if (fields.includes('')) return source.slice(offset, offset + length);
  if (type === 'array') return `[${children.flatMap((item) => keep(item, source, fields, dropped) ?? []).join()}]`;
  if (type === 'null') return 'null';
  if (type !== 'object') return (dropped(), null);
  const members = children.flatMap(({ children: [key, value] = [] }) => {
    const inner = fields.flatMap((field) => below(field, key?.value) ?? []);
    const kept = value && inner.length > 0 ? keep(value, source, inner, dropped) : (dropped(), null);
    return kept === null ? [] : [`${JSON.stringify(key?.value)}:${kept}`];
  });
  return `{${members.join()}}`;
}

/** The result with only the allowed fields. What has no fields to choose from is withheld, but for an error's text. */
export function keepOutputFields(result: JsonObject, fields: string[]): { result: JsonObject; trimmed: boolean } {
  let trimmed = false;
  const dropped = (): void => void (trimmed = true);
  function filtered(text: unknown): string | null {
    const value = typeof text === 'string' && jsonIn(text);
    const tree = value && !isDeeperThan(value, MAX_DEPTH) && parseTree(text.trim());
    return tree ? keep(tree, text.trim(), fields, dropped) : null;
  }
  function filteredBlock(block: unknown): unknown {
    const resource = memberOf(block, 'resource');
    const text = filtered(memberOf(isObject(resource) ? resource : block, 'text'));
    if (text === null)
      return result.isError === true && memberOf(block, 'type') === 'text' ? block : (dropped(), WITHHELD);
    if (!isObject(resource)) return { type: 'text', text };
    return { type: 'resource', resource: { uri: resource.uri, mimeType: resource.mimeType, text } };
  }

  const { content, structuredContent } = result;
  const kept = { ...result };
  if (Array.isArray(content)) kept.content = content.map(filteredBlock);
  if (structuredContent !== undefined) {
    kept.structuredContent = JSON.parse(filtered(JSON.stringify(structuredContent)) ?? (dropped(), '{}'));
  }
  return { result: kept, trimmed };
}
