import type { Advisories } from '@/lib/audit/model/advisories';
import { DAY } from '@/lib/platform/clock';
import { messageOf } from '@/lib/platform/errors';
import { openIndex, type IndexSummary } from './advisory-index';
import { affects } from './affects';
import { familyOf, type Entry, type Query } from './record';
import { VERSION_ORDERS } from './version-order';

export const STALE_AFTER_DAYS = 30;

export interface OfflineAnswer {
  /** For each query. Absent where no archive has its ecosystem. */
  entries: (Entry[] | undefined)[];
  sources: Advisories['sources'];
  gaps: string[];
}

export function ageInDays({ newest }: IndexSummary): number {
  return Math.max(0, Math.floor((Date.now() - Date.parse(newest)) / DAY));
}

export async function lookUpOffline(queries: readonly Query[], folder: string): Promise<OfflineAnswer> {
  const answer: OfflineAnswer = { entries: [], sources: [], gaps: [] };
  async function lookUp(ecosystem: string): Promise<void> {
    const index = await openIndex(folder, familyOf(ecosystem));
    if (!index) return;
    try {
      if (!index.summary.ecosystems.includes(ecosystem)) return;
      for (const [at, { name, version, ...query }] of queries.entries()) {
        if (query.ecosystem !== ecosystem) continue;
        const entries = (await index.entriesOf(name)).filter((entry) => entry.ecosystem === ecosystem);
        const verdicts = entries.map((entry) => affects(entry, version));
        answer.entries[at] = entries.filter((_entry, position) => verdicts[position]);
        const undecided = entries[verdicts.indexOf(null)];
        if (undecided) answer.gaps.push(`${name}@${version} cannot be compared with the versions in ${undecided.id}.`);
      }
      const asOf = index.summary.newest.slice(0, 10);
      answer.sources.push({ kind: 'archive', ecosystem, asOf });
      if (ageInDays(index.summary) > STALE_AFTER_DAYS) {
        answer.gaps.push(`The imported ${ecosystem} advisories end on ${asOf}, over ${STALE_AFTER_DAYS} days ago.`);
      }
    } finally {
      await index.close();
    }
  }
  for (const ecosystem of new Set(queries.map((query) => query.ecosystem))) {
    await lookUp(ecosystem).catch((error: unknown) => answer.gaps.push(messageOf(error)));
  }
  return answer;
}

/** What has been imported, and which of it cannot be read. */
export async function archiveStatus(folder: string): Promise<{ imported: IndexSummary[]; problems: string[] }> {
  const imported: IndexSummary[] = [];
  const problems: string[] = [];
  for (const family of VERSION_ORDERS.keys()) {
    const index = await openIndex(folder, family).catch((error: unknown) => void problems.push(messageOf(error)));
    if (index) imported.push(index.summary);
    await index?.close();
  }
  return { imported, problems };
}
