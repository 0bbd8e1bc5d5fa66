import type { Advisories, Advisory, AffectedPackage } from '@/lib/audit/model/advisories';
import { labelOf, packageKey } from '@/lib/audit/model/dependencies';
import type { FindingDraft, PartlyChecked } from '@/lib/audit/model/rule';
import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import { boundedName } from '../bounded-name';
import { finding } from '../finding';

type Judge = (advisory: Advisory, affected: AffectedPackage) => { severity: Severity; says: string } | null;

function placeOf({ own, via }: AffectedPackage): string {
  if (own) return 'It is the server’s own package.';
  return via.length > 0 ? `It comes in through ${via.join(' → ')}.` : '';
}

/** One finding for each advisory on each package, worst first, so that an exception never covers a later one. */
export function advisoryFindings({ affected, gaps }: Advisories, judge: Judge): FindingDraft[] | PartlyChecked {
  const findings = affected.flatMap((entry) =>
    entry.advisories.flatMap((advisory): FindingDraft[] => {
      const verdict = judge(advisory, entry);
      if (!verdict) return [];
      const { id, aliases, summary, score, grade, fixedIn } = advisory;
      const about = `${labelOf(entry)} ${verdict.says} (${id}${summary && `: ${summary}`}).`;
      const facts = {
        package: packageKey(entry),
        advisory: id,
        ...(aliases.length > 0 && { aliases: aliases.join(', ') }),
        ...(grade && { grade: score === null ? grade : `${grade} (CVSS ${score.toFixed(1)})` }),
        ...(entry.via.length > 0 && { through: entry.via.join(' → ') }),
        ...(fixedIn && { 'fixed in': fixedIn }),
      };
      const message = [about, placeOf(entry), fixedIn && `Fixed in ${fixedIn}.`].filter(Boolean).join(' ');
      return [finding(boundedName(`${packageKey(entry)}:${id}`), verdict.severity, message, facts, 'high')];
    }),
  );
  findings.sort(bySeverity);
  return gaps.length > 0 ? { findings, gap: gaps.join(' ') } : findings;
}
