import type { Leak, LeakSearch } from '@/lib/audit/model/leaks';
import type { FindingDraft, PartlyChecked } from '@/lib/audit/model/rule';
import { atLeast, type Severity } from '@/lib/audit/model/severity';

const MAX_PLACES = 5;

function severityOf({ certainty, setting }: Leak): Severity {
  if (certainty === 'public' || setting === 'local') return 'info';
  if (setting === 'sample') return certainty === 'certain' ? 'low' : 'info';
  return certainty === 'certain' ? 'high' : 'low';
}

function whereOf({ origin, revision = '', place: { file } }: Leak): string {
  if (origin === 'history') return `${file} held this in commit ${revision.slice(0, 12)}, and the history keeps it`;
  if (origin === 'layer') return `${file} in layer ${revision} of the image holds this`;
  return origin === 'image-config' ? `The image gives this away in its ${file}` : `${file} holds this`;
}

function caveatOf({ certainty, setting }: Leak): string {
  if (certainty === 'public') return ' It is meant to be public.';
  if (setting === 'local') return ' Git ignores the file, so it is not published.';
  if (setting === 'sample') return ' It lies among tests. Check that it is made up.';
  return certainty === 'possible' ? ' It may be made up, expired or harmless.' : '';
}

/** One finding for each kind of secret in each file, as grave as the worst of them. */
export function findingsOf(searches: LeakSearch[], wanted: (leak: Leak) => boolean): FindingDraft[] | PartlyChecked {
  const groups = new Map<string, [Leak, ...Leak[]]>();
  for (const leak of searches.flatMap(({ leaks }) => leaks).filter(wanted)) {
    const subject = `${leak.origin}:${leak.place.file}:${leak.kind}`;
    const group = groups.get(subject);
    const isWorse = !group || !atLeast(severityOf(group[0]), severityOf(leak));
    groups.set(subject, isWorse ? [leak, ...(group ?? [])] : [...group, leak]);
  }
  const findings = [...groups].map(([subject, group]): FindingDraft => {
    const [worst] = group;
    return {
      subject,
      severity: severityOf(worst),
      confidence: worst.certainty === 'possible' ? 'low' : 'high',
      tool: null,
      message: `${whereOf(worst)}: ${worst.kind}.${caveatOf(worst)}`,
      evidence: {
        code: group.slice(0, MAX_PLACES).map(({ place }) => place),
        facts: {
          kind: worst.kind,
          ...(worst.revision && { [worst.origin === 'layer' ? 'layer' : 'commit']: worst.revision }),
        },
      },
    };
  });
  const gaps = searches.flatMap((search) => search.gaps);
  return gaps.length > 0 ? { findings, gap: `Not everything was searched. ${gaps.join(' ')}` } : findings;
}

export const isSecret = ({ category }: Leak): boolean => category !== 'customer-records';
