import { METHOD_NOT_FOUND, ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import type { Catalogue, Listing } from '@/lib/audit/model/snapshot';
import { CollectError } from '../collect-error';
import { LIST_LIMITS } from '../limits';
import type { ListMethod, Session } from './session';

export interface Listed {
  catalogue: Catalogue;
  protocolVersion: string | null;
  /** Why a list is not whole. */
  cutShort: CollectError | null;
}

export interface LiveListing extends Listed {
  transport: NonNullable<Listing['transport']>;
  identity: string;
}

type Lister = Omit<Session, 'call' | 'read' | 'takeLog'>;

interface List {
  key: 'tools' | 'prompts' | 'resources' | 'resourceTemplates';
  method: ListMethod;
  capability: string;
}

const TOOLS: List = { key: 'tools', method: 'tools/list', capability: 'tools' };
const LISTS: List[] = [
  TOOLS,
  { key: 'prompts', method: 'prompts/list', capability: 'prompts' },
  { key: 'resourceTemplates', method: 'resources/templates/list', capability: 'resources' },
  { key: 'resources', method: 'resources/list', capability: 'resources' },
];
const UNADVERTISED_WAIT_MS = 2000;

/** Reads every page of every list. Throws when not even a part of the tools could be read. */
export async function listCatalogue(session: Lister, explain: (error: unknown) => CollectError): Promise<Listed> {
  const { instructions = null, serverInfo, protocolVersion } = session;
  const catalogue: Catalogue = {
    tools: [],
    prompts: [],
    resources: [],
    resourceTemplates: [],
    instructions:
      typeof instructions === 'string' || instructions === null ? instructions : JSON.stringify(instructions),
    serverInfo,
  };
  const advertised = LISTS.filter((list) => session.capabilities[list.capability]);
  // Many clients ask for tools whatever the server advertises, so keeping quiet about them must not hide them.
  const lists = advertised.includes(TOOLS) ? advertised : [...advertised, TOOLS];
  let cutShort: CollectError | null = null;
  for (const list of lists) {
    const entries = catalogue[list.key];
    const promised = advertised.includes(list);
    try {
      await readPages(session, list, entries, promised ? undefined : UNADVERTISED_WAIT_MS);
    } catch (error) {
      if (entries.length === 0 && (!promised || (list !== TOOLS && isNotOffered(error)))) continue;
      const cause = explain(error);
      if (entries.length === 0 && list === TOOLS) throw cause;
      const message = `The answer to ${list.method} is incomplete, after ${entries.length} entries. ${cause.message}`;
      cutShort ??= new CollectError(cause.code === 'too-large' ? cause.code : 'partial-list', message, cause.output);
    }
  }
  return { catalogue, protocolVersion, cutShort };
}

/** Servers often advertise resources and leave out one of its two lists. */
function isNotOffered(error: unknown): boolean {
  if (error instanceof ProtocolError) return error.code === METHOD_NOT_FOUND;
  return error instanceof SdkHttpError && error.status === 404 && !/session/i.test(error.message);
}

/** Adds to `entries` as it goes, so that what was read outlives a failure. */
async function readPages(session: Lister, list: List, entries: unknown[], timeoutMs?: number): Promise<void> {
  const cursors = new Set<string>();
  let cursor: unknown;
  for (let page = 0; page < LIST_LIMITS.pages; page++) {
    const result = await session.list(list.method, cursor, timeoutMs);
    // Go encodes an empty list as null.
    const sent = result[list.key] === null ? [] : result[list.key];
    if (!Array.isArray(sent)) {
      throw new CollectError('protocol', `The server's answer to ${list.method} has no "${list.key}" list.`);
    }
    cursor = result.nextCursor;
    const stuck = cursors.has(JSON.stringify(cursor));
    const known = new Set(stuck ? entries.map((entry) => JSON.stringify(entry)) : []);
    for (const entry of sent) {
      if (stuck && known.has(JSON.stringify(entry))) continue;
      if (entries.length === LIST_LIMITS.entries) {
        throw new CollectError('too-large', `A list may have at most ${LIST_LIMITS.entries} entries.`);
      }
      entries.push(entry);
    }
    if (stuck) throw new CollectError('partial-list', 'The server repeated a cursor, so its list never ends.');
    // Only 2026-07-28 says that an empty cursor is not the end; older servers send one for "no more".
    if (cursor == null || (cursor === '' && !session.modern)) return;
    cursors.add(JSON.stringify(cursor));
  }
  throw new CollectError('too-large', `A list may have at most ${LIST_LIMITS.pages} pages.`);
}
