import path from 'node:path';
import type { ParsedDocument } from '../document/syntax';
import { extend, refuse, type Entry } from '../draft';
import { lastSegment } from '../naming';
import { isFields, listAt, textAt, valueAt } from '../values';
import { looksLikeEntry, readClientEntry } from './client-entry';
import { isServerJson, serverJsonEntry } from './server-json';

/** Where clients list their servers. */
const SECTIONS = [
  ['mcpServers'],
  ['servers'],
  ['mcp_servers'],
  ['context_servers'],
  ['mcp', 'servers'],
  ['mcp.servers'],
  ['amp.mcpServers'],
  ['settings', 'mcp', 'servers'],
  ['customizations', 'vscode', 'mcp', 'servers'],
  ['experimental', 'modelContextProtocolServers'],
];
/** Other settings share these keys, so only what is marked as a server counts. */
const SHARED_SECTIONS = ['mcp', 'extensions'];
const BUILT_IN = /^(?:builtin|platform|frontend)$/;

export const CONFIG_KEYS =
  'mcpServers, projects.*.mcpServers, servers, mcp.servers, mcp_servers, context_servers, mcp, extensions';

interface Scope {
  document: ParsedDocument;
  projectFolder: string | null;
  qualifier?: string;
  disabled?: unknown[];
}

function entryOf(name: string | null, value: unknown, scope: Scope, isRepeated = false): Entry {
  if (isServerJson(value)) return serverJsonEntry(value);
  const warnings: string[] = [];
  if (isRepeated)
    warnings.push('The file lists this name more than once. As in the client, only the last entry counts.');
  const entry = isFields(value) && scope.disabled?.includes(name) ? { ...value, disabled: true } : value;
  return {
    name,
    qualifier: scope.qualifier,
    read: () => extend(readClientEntry(entry, scope.projectFolder), { warnings }),
  };
}

function entriesIn(section: unknown, scope: Scope, counts: (value: unknown) => boolean = () => true): Entry[] {
  if (Array.isArray(section))
    return section.filter(counts).map((value) => entryOf(textAt(value, 'name'), value, scope));
  if (!isFields(section)) return [];
  const repeated = scope.document.repeatedKeys?.get(section);
  return Object.entries(section)
    .filter(
      ([name, value]) => counts(value) && !(typeof value === 'string' && /^(?:\/\/|[_$]comment|\$schema)/.test(name)),
    )
    .map(([name, value]) => entryOf(name, value, scope, repeated?.has(name)));
}

function isMarkedAsServer(value: unknown): boolean {
  const type = textAt(value, 'type');
  return type === null ? looksLikeEntry(value) : !BUILT_IN.test(type);
}

/** A section given twice hides the servers in its first copy, which the person may believe to be in use. */
function repeatedSections({ value, repeatedKeys }: ParsedDocument): Entry[] {
  const keys = [...SECTIONS.map(([key]) => key), ...SHARED_SECTIONS];
  return [...(repeatedKeys?.get(value) ?? [])]
    .filter((key) => keys.includes(key))
    .map((name) => ({
      name,
      read: () => refuse('The file has this key more than once, and only the last counts. Merge them.'),
    }));
}

/** The servers under the keys that clients use. */
export function configEntries(document: ParsedDocument, projectFolder: string | null): Entry[] {
  const { value } = document;
  const scope = { document, projectFolder };
  const projects = valueAt(value, 'projects');
  return [
    ...SECTIONS.flatMap((keys) => entriesIn(valueAt(value, ...keys), scope)),
    ...SHARED_SECTIONS.flatMap((key) => entriesIn(valueAt(value, key), scope, isMarkedAsServer)),
    ...Object.entries(isFields(projects) ? projects : {}).flatMap(([folder, project]) =>
      entriesIn(valueAt(project, 'mcpServers'), {
        document,
        projectFolder: projectFolder !== null && path.isAbsolute(folder) ? folder : projectFolder,
        qualifier: lastSegment(folder),
        disabled: listAt(project, 'disabledMcpServers'),
      }),
    ),
    ...repeatedSections(document),
  ];
}

/** Servers without a key around them: a single entry, a list of entries or a map of them by name. */
export function bareEntries(document: ParsedDocument, projectFolder: string | null, name: string | null): Entry[] {
  const { value } = document;
  const scope = { document, projectFolder };
  if (looksLikeEntry(value)) return [entryOf(textAt(value, 'name') ?? name, value, scope)];
  const items: unknown[] = typeof value === 'object' && value !== null ? Object.values(value) : [];
  const isServer = (item: unknown) => looksLikeEntry(item) || isServerJson(item);
  return items.every(isFields) && items.some(isServer) ? entriesIn(value, scope) : [];
}
