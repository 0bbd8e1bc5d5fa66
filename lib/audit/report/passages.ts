import { atLeast, type Severity } from '@/lib/audit/model/severity';
import type { ReportedFinding, ServerReport } from './report';
import { inReadingOrder } from './summary';

const LEAST_FOLDED = 3;

/** One finding to show with its evidence, and those like it in other tools, of which the message is enough. */
export interface Passage {
  finding: ReportedFinding;
  alike: ReportedFinding[];
  /** It bears on no verdict, so even its evidence may be brief. */
  minor: boolean;
}

/** A server's findings in reading order. What a rule repeats from tool to tool is folded, unless it fails the audit. */
export function passagesOf(server: ServerReport, failOn: Severity): Passage[] {
  const decides = ({ severity, exception, gate }: ReportedFinding): boolean =>
    atLeast(severity, failOn) || Boolean(exception ?? gate?.length);
  const decisive = new Set(server.findings.filter(decides).flatMap((one) => [one.fingerprint, ...one.related]));
  const isMinor = ({ fingerprint, severity }: ReportedFinding): boolean =>
    !decisive.has(fingerprint) && !atLeast(severity, 'medium');
  // A quotation, a change or a path through code is another in each tool, and has to be read.
  const isPlain = ({ evidence: { spans, changes, code } }: ReportedFinding): boolean => !(spans ?? changes ?? code);
  const ordered = inReadingOrder(server);
  const foldable = ordered.filter(
    (one) => one.tool && !decisive.has(one.fingerprint) && (isMinor(one) || isPlain(one)),
  );
  return ordered.flatMap((finding): Passage[] => {
    const group = foldable.filter(({ rule, severity }) => rule === finding.rule && severity === finding.severity);
    const folds = group.length >= LEAST_FOLDED && group.includes(finding);
    if (folds && group[0] !== finding) return [];
    return [{ finding, alike: folds ? group.slice(1) : [], minor: isMinor(finding) }];
  });
}
