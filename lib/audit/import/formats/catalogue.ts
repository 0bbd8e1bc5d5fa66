import type { Catalogue } from '@/lib/audit/model/snapshot';
import { refuse, type Draft, type Entry } from '../draft';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import { isFields, textAt, valueAt, type Fields } from '../values';
import { looksLikeEntry } from './client-entry';
import { isServerJson } from './server-json';

const LISTS = ['tools', 'prompts', 'resources', 'resourceTemplates'] as const;

function isReply(value: unknown): value is Fields {
  return isFields(value) && !('name' in value) && ('jsonrpc' in value || isFields(value.result));
}

function looksLikeTool(value: unknown): boolean {
  if (!isFields(value)) return false;
  if ('inputSchema' in value) return true;
  return ('name' in value || 'description' in value) && !looksLikeEntry(value) && !isServerJson(value);
}

/** The objects that hold the lists: the document itself, or the result of each saved reply. */
function pagesOf(value: unknown): Fields[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  if (items.length > 0 && items.every(isReply)) {
    const results = items.map(({ result }) => result).filter(isFields);
    if (results.length === 0 && items.some((reply) => 'error' in reply)) {
      refuse('The file holds an error reply, not a list of tools. Save a tools/list reply that succeeded.');
    }
    return results;
  }
  if (Array.isArray(value)) {
    const isServerList =
      value.some(looksLikeEntry) && !value.some((item) => valueAt(item, 'inputSchema') !== undefined);
    return value.some(looksLikeTool) && !isServerList ? [{ tools: value }] : [];
  }
  // In a client's entry, "tools" is the list of names that it allows.
  const isEntry = looksLikeEntry(value) && !(Array.isArray(value.tools) && value.tools.some(isFields));
  return isFields(value) && !isEntry ? [value] : [];
}

/** A list may have been saved with the result around it. Anything else in its place is kept as one entry. */
function listOf(page: Fields, key: string): unknown[] {
  const list = valueAt(page, key, key) ?? page[key] ?? [];
  return Array.isArray(list) ? list : [list];
}

function draftOf(pages: readonly Fields[], toolPages: readonly Fields[]): Draft {
  const [tools = [], prompts = [], resources = [], resourceTemplates = []] = LISTS.map((key) =>
    pages.flatMap((page) => listOf(page, key)),
  );
  if (tools.length + prompts.length + resources.length + resourceTemplates.length > IMPORT_LIMITS.catalogueEntries) {
    throw pastLimit('catalogueEntries');
  }
  const first = (...path: string[]) =>
    pages.map((page) => valueAt(page, ...path)).find((value) => value != null) ?? null;
  const instructions = first('instructions');
  const catalogue: Catalogue = {
    tools,
    prompts,
    resources,
    resourceTemplates,
    instructions:
      instructions === null || typeof instructions === 'string' ? instructions : JSON.stringify(instructions),
    serverInfo: first('serverInfo') ?? first('_meta', 'io.modelcontextprotocol/serverInfo'),
  };
  const hasMore = toolPages.at(-1)?.nextCursor != null;
  return {
    source: { type: 'catalogue' },
    catalogue,
    name: textAt(catalogue.serverInfo, 'name'),
    warnings: hasMore
      ? ['The saved reply has a nextCursor, so the server has more tools than these. Save every page.']
      : [],
  };
}

/** A saved catalogue as one server, or nothing when the value is not one. */
export function catalogueEntries(value: unknown, name: string | null): Entry[] {
  const pages = pagesOf(value);
  const toolPages = pages.filter((page) => Array.isArray(valueAt(page, 'tools', 'tools') ?? page.tools));
  if (toolPages.length === 0) return [];
  const draft = draftOf(pages, toolPages);
  return [{ name, read: () => draft }];
}
