import path from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { MINUTE } from '@/lib/platform/clock';
import { messageOf } from '@/lib/platform/errors';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import type { InspectOptions } from '../../inspect-context';
import { jsonCache } from '../../json-cache';
import { outageOf } from '../../outages';
import { createOsvClient, hitSchema, type Hit, type OsvClient } from './osv-client';
import { entrySchema, isMalwareId, type Entry, type Query } from './record';

/** Under an hour, so that every hourly audit sees new advisories. */
const ANSWER_MS = 45 * MINUTE;
/** A fleet's audits do not each wait for a service that hangs. */
const OUTAGE_MS = 2 * MINUTE;
const ENTRY_FORMAT = 1;
const PARALLEL_REQUESTS = 8;

export interface OnlineAnswer {
  /** For each query. */
  entries: Entry[][];
  gaps: string[];
}

const folderOf = ({ cacheDir }: InspectOptions, name: string): string => path.join(cacheDir, 'osv', name);

async function hitsOf(queries: readonly Query[], client: OsvClient, options: InspectOptions): Promise<Hit[][]> {
  const url = options.sources.urls.osv;
  const answers = jsonCache(folderOf(options, 'answers'), z.array(z.array(hitSchema)));
  const outage = outageOf(['osv', url], options.cacheDir);
  const kept = await answers.read([url, queries], ANSWER_MS);
  if (kept) return kept;
  const known = await outage.reason();
  if (known) throw new Error(known);
  const hits = await client.hitsOf(queries).catch(async (error: unknown) => {
    if (error instanceof OutboundError && error.fault === 'timeout') await outage.begin(error.message, OUTAGE_MS);
    throw error;
  });
  await answers.write([url, queries], hits);
  return hits;
}

/** All that is known of a hit whose record cannot be had. */
function bareEntry(id: string, { ecosystem, name }: Query): Entry {
  const unknown = { aliases: [], summary: '', vectors: [], rating: null, versions: [], ranges: [] };
  return { id, ecosystem, name, malware: isMalwareId(id), ...unknown };
}

/** OSV has matched the version already. Its record may spell the package otherwise. */
function entriesFor(query: Query, id: string, record: Entry[] | undefined): Entry[] {
  if (!record) return [bareEntry(id, query)];
  const exact = record.filter(({ ecosystem, name }) => ecosystem === query.ecosystem && name === query.name);
  return exact.length > 0 ? exact : record.slice(0, 1).map((entry) => ({ ...entry, versions: [], ranges: [] }));
}

/** Throws when OSV cannot say which records apply. */
export async function lookUpOnline(queries: readonly Query[], options: InspectOptions): Promise<OnlineAnswer> {
  const client = createOsvClient(options);
  const details = jsonCache(folderOf(options, 'records'), z.array(entrySchema));
  const records = new Map<string, Entry[]>();
  let failure: string | undefined;
  let failures = 0;

  async function fetchRecord({ id, modified }: Hit): Promise<void> {
    const key = [ENTRY_FORMAT, options.sources.urls.osv, id, modified];
    const kept = await details.read(key, modified ? Infinity : ANSWER_MS);
    if (kept) return void records.set(id, kept);
    if (failures >= PARALLEL_REQUESTS) return;
    try {
      const entries = await client.entriesOf(id);
      records.set(id, entries);
      await details.write(key, entries);
    } catch (error) {
      options.signal?.throwIfAborted();
      failures += error instanceof OutboundError ? PARALLEL_REQUESTS : 1;
      failure ??= messageOf(error);
    }
  }

  try {
    const hits = await hitsOf(queries, client, options);
    await pLimit(PARALLEL_REQUESTS).map(new Map(hits.flat().map((hit) => [hit.id, hit])).values(), fetchRecord);
    return {
      entries: queries.map((query, at) => hits[at]?.flatMap(({ id }) => entriesFor(query, id, records.get(id))) ?? []),
      gaps: failure ? [`OSV did not give the details of some advisories, so they are ungraded. ${failure}`] : [],
    };
  } finally {
    await client.close();
  }
}
