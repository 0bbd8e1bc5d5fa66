import cvss from 'ae-cvss-calculator';
import { gradeSchema, type Advisory, type Grade } from '@/lib/audit/model/advisories';
import { compareText, sortedSet } from '@/lib/audit/snapshot/json';
import { fixedIn } from './affects';
import { isMalwareId, type Entry } from './record';

const RATINGS = new Map<string, Grade>([
  ...gradeSchema.options.map((grade) => [grade, grade] as const),
  ['important', 'high'],
  ['moderate', 'medium'],
  ['negligible', 'low'],
  ['unimportant', 'low'],
]);

function scoreOf(vector: string): number[] {
  try {
    const parsed = vector.startsWith('CVSS:4')
      ? new cvss.Cvss4P0(vector)
      : new cvss.Cvss3P1(vector.replace(':3.0/', ':3.1/'));
    if (!parsed.isBaseFullyDefined()) return [];
    const { base, overall } = parsed.calculateScores();
    return [base ?? overall].filter(Number.isFinite);
  } catch {
    return [];
  }
}

/** A distribution's rating is about its own build, so it comes before a score of the upstream flaw. */
function gradeOf(entries: readonly Entry[]): Pick<Advisory, 'grade' | 'score'> {
  const ratings = entries.map(({ rating }) => RATINGS.get(rating?.toLowerCase() ?? ''));
  const rated = gradeSchema.options.find((grade) => ratings.includes(grade)) ?? null;
  const scores = entries.flatMap(({ vectors }) => vectors.flatMap(scoreOf));
  if (scores.length === 0 || (rated && entries[0]?.ecosystem.includes(':'))) return { grade: rated, score: null };
  const score = Math.max(...scores);
  return { grade: score >= 9 ? 'critical' : score >= 7 ? 'high' : score >= 4 ? 'medium' : 'low', score };
}

function groupByAlias(entries: readonly Entry[]): Entry[][] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const joined = new Set([entry.id, ...entry.aliases].map((id) => groups.get(id)));
    const group = [...[...joined].flatMap((members) => members ?? []), entry];
    for (const { id, aliases } of group) for (const name of [id, ...aliases]) groups.set(name, group);
  }
  return [...new Set(groups.values())];
}

/** The same id leads whichever source answered, so that a finding keeps its triage. */
const rankOf = ({ id }: Entry): number => (id.startsWith('GHSA-') ? 0 : isMalwareId(id) ? 1 : 2);

/** One advisory for each flaw, from the entries that affect a version. */
export function mergeEntries(entries: readonly Entry[], version: string): Advisory[] {
  const sorted = entries.toSorted((a, b) => rankOf(a) - rankOf(b) || compareText(a.id, b.id));
  const advisories = groupByAlias(sorted).map((members): Advisory => {
    const group = sorted.filter((entry) => members.includes(entry));
    const id = group[0]?.id ?? '';
    return {
      id,
      aliases: sortedSet(group.flatMap((entry) => [entry.id, ...entry.aliases])).filter((alias) => alias !== id),
      summary: group.find(({ summary }) => summary)?.summary ?? '',
      malware: group.some(({ malware }) => malware),
      ...gradeOf(group),
      fixedIn: fixedIn(group, version),
    };
  });
  return advisories.sort((a, b) => compareText(a.id, b.id));
}
