import { z } from 'zod';
import { listAt, textAt, valueAt } from '@/lib/audit/import/values';
import { shorten } from '@/lib/audit/text/shorten';
import { normalName } from '../../pypi/requirement';

const EVENT_KINDS = ['introduced', 'fixed', 'last_affected', 'limit'] as const;
const eventSchema = z.tuple([z.enum(EVENT_KINDS), z.string()]);
export type RangeEvent = z.infer<typeof eventSchema>;

/** What an OSV record says of one package. */
export const entrySchema = z.object({
  id: z.string(),
  aliases: z.array(z.string()),
  summary: z.string(),
  malware: z.boolean(),
  /** CVSS vectors. */
  vectors: z.array(z.string()),
  /** The database's own word, such as MODERATE. */
  rating: z.string().nullable(),
  /** As OSV spells it: `npm`, `PyPI`, `Debian:12`. */
  ecosystem: z.string(),
  name: z.string(),
  versions: z.array(z.string()),
  ranges: z.array(z.array(eventSchema)),
});
export type Entry = z.infer<typeof entrySchema>;

/** One package, in OSV's terms. */
export interface Query {
  ecosystem: string;
  name: string;
  version: string;
}

export const ADVISORY_ID = /^\w[\w.:-]{0,199}$/;
const SUMMARY_CHARS = 200;
const MAX_ALIASES = 50;
const EMBEDDED_MALICIOUS_CODE = 'CWE-506';

/** `Debian` for `Debian:12`. */
export function familyOf(ecosystem: string): string {
  return ecosystem.split(':', 1)[0] ?? '';
}

export function isMalwareId(id: string): boolean {
  return id.startsWith('MAL-');
}

const texts = (list: unknown[]): string[] => list.filter((item) => typeof item === 'string');

function rangesOf(affected: unknown): RangeEvent[][] {
  return listAt(affected, 'ranges')
    .filter((range) => textAt(range, 'type') !== 'GIT')
    .map((range) =>
      listAt(range, 'events').flatMap((event) =>
        EVENT_KINDS.flatMap((kind): RangeEvent[] => {
          const version = textAt(event, kind);
          return version === null ? [] : [[kind, version]];
        }),
      ),
    );
}

/** Null for what is no OSV record. A withdrawn one has no entries. */
export function entriesOf(record: unknown): Entry[] | null {
  const id = textAt(record, 'id');
  if (id === null || !ADVISORY_ID.test(id)) return null;
  if (textAt(record, 'withdrawn')) return [];
  const aliases = texts(listAt(record, 'aliases')).filter((alias) => ADVISORY_ID.test(alias));
  const database = valueAt(record, 'database_specific');
  const common = {
    id,
    aliases: aliases.slice(0, MAX_ALIASES),
    summary: shorten(textAt(record, 'summary', 'details') ?? '', SUMMARY_CHARS).replace(/\s+/g, ' '),
    malware: [id, ...aliases].some(isMalwareId) || listAt(database, 'cwe_ids').includes(EMBEDDED_MALICIOUS_CODE),
  };
  return listAt(record, 'affected').flatMap((affected) => {
    const [ecosystem, name] = ['ecosystem', 'name'].map((key) => textAt(valueAt(affected, 'package'), key));
    if (!ecosystem || !name) return [];
    const scores = [affected, record].flatMap((part) => listAt(part, 'severity')).map((one) => textAt(one, 'score'));
    const words = [
      textAt(valueAt(affected, 'ecosystem_specific'), 'urgency', 'severity'),
      textAt(database, 'severity'),
      ...scores,
    ];
    return {
      ...common,
      vectors: texts(scores).filter((score) => /^CVSS:[34][\w.:/]{1,300}$/.test(score)),
      rating: texts(words).find((word) => /^[a-z]{1,20}$/i.test(word)) ?? null,
      ecosystem,
      name: ecosystem === 'PyPI' ? normalName(name) : name,
      versions: texts(listAt(affected, 'versions')),
      ranges: rangesOf(affected),
    };
  });
}
