import { refuse } from '@/lib/audit/import/draft';
import { cleanLabel } from '@/lib/audit/import/naming';
import { MINUTE } from '@/lib/platform/clock';
import { sha256 } from '@/lib/platform/hash';
import { createHttpClient } from '@/lib/platform/http/client';
import type { RegistryCredential } from './credential';
import type { RegistryKind } from './kinds';
import { filterOf, type NameFilter } from './name-filter';
import { contextForge } from './sources/contextforge';
import { dockerCatalogue } from './sources/docker';
import { createFetcher } from './sources/fetcher';
import { mcpRegistry } from './sources/mcp-registry';
import type { Listed, ListingSource } from './sources/source';
import { toolHive } from './sources/toolhive';

const SOURCES: Record<RegistryKind, ListingSource> = {
  'mcp-registry': mcpRegistry,
  contextforge: contextForge,
  toolhive: toolHive,
  docker: dockerCatalogue,
};

const REQUEST = { timeoutMs: 30_000, maxBytes: 32 * 1024 * 1024, countsEachBody: true };
const MOST_MINUTES = 10;
const MOST_LISTED = 200_000;
const MOST_KEPT = 20_000;

export interface Entry {
  key: string;
  /** Safe to store and show. */
  name: string;
  digest: string;
  listed: Listed;
}

export interface Listing {
  /** Those that the filter lets through. */
  entries: Entry[];
  filtered: number;
}

interface Location extends NameFilter {
  kind: string;
  url: string;
  credentials?: RegistryCredential;
  allowedRanges: string[];
}

/** Empty for content that is circular, or nested too deep to write out. Such an entry is read each time. */
function digestOf(content: unknown): string {
  try {
    return sha256(JSON.stringify(content));
  } catch {
    return '';
  }
}

async function collect(pages: AsyncIterable<Listed[]>, isWanted: (name: string) => boolean): Promise<Listing> {
  const kept = new Map<string, Entry>();
  const filtered = new Set<string>();
  let count = 0;
  for await (const page of pages) {
    if ((count += page.length) > MOST_LISTED) refuse(`It lists more than ${MOST_LISTED.toLocaleString('en')} entries.`);
    for (const listed of page) {
      const name = cleanLabel(listed.name ?? '', 200) || '(no name)';
      const key = digestOf([listed.name ?? digestOf(listed.content), listed.id]);
      const rival = kept.get(key)?.listed;
      if (!isWanted(name)) filtered.add(key);
      else if (!rival || listed.outranks?.(rival))
        kept.set(key, { key, name, digest: digestOf(listed.content), listed });
    }
    if (kept.size > MOST_KEPT)
      refuse(`More than ${MOST_KEPT.toLocaleString('en')} entries pass the filter. Narrow it.`);
  }
  return { entries: [...kept.values()], filtered: filtered.size };
}

/** Every page, or an error: part of a listing would make the rest look removed. */
export async function fetchListing(location: Location, signal?: AbortSignal): Promise<Listing> {
  const { kind, url, credentials, allowedRanges } = location;
  const client = createHttpClient({ ...REQUEST, allowedRanges, credentials });
  const deadline = AbortSignal.timeout(MOST_MINUTES * MINUTE);
  const fetcher = createFetcher(client, signal ? AbortSignal.any([signal, deadline]) : deadline);
  try {
    return await collect(SOURCES[kind as RegistryKind](new URL(url), fetcher), filterOf(location));
  } catch (error) {
    if (deadline.aborted) refuse(`The listing did not end within ${MOST_MINUTES} minutes.`);
    throw error;
  } finally {
    await client.close();
  }
}
