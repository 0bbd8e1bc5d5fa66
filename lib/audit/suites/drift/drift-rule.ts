import type { Change } from '@/lib/audit/model/change';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { NO_SNAPSHOT } from '../no-snapshot';
import { boundChanges } from './bound-changes';
import { diffParts, type PartDiffs } from './part-diffs';

interface DriftRule extends Pick<Rule, 'id' | 'version' | 'hazard' | 'mcpOnly' | 'cwe' | 'owasp' | 'doc'> {
  subject: string;
  diffs: PartDiffs;
}

/** One finding for all the changes, given worst first, so that a big release is reviewed once and not per tool. */
export function findingOnChanges(subject: string, changes: Change[]): FindingDraft[] {
  const [worst] = changes;
  if (!worst) return [];
  const tool = changes.every((change) => change.tool === worst.tool) ? worst.tool : null;
  const message =
    changes.length === 1 ? worst.summary : `${changes.length} changes to the ${subject}. ${worst.summary}`;
  return [{ subject, severity: worst.severity, confidence: 'certain', tool, message, evidence: boundChanges(changes) }];
}

/** A rule that compares some parts of the snapshot with the approved one. */
export function driftRule({ subject, diffs, ...rule }: DriftRule): Rule {
  return {
    ...rule,
    suite: 'drift',
    severity: 'high',
    reads: ['snapshot', 'baseline'],
    check({ snapshot, baseline }) {
      if (!baseline) return { notApplicable: 'There is no approved snapshot or baseline to compare with.' };
      if (!snapshot) return NO_SNAPSHOT;
      if (!Object.keys(diffs).some((part) => part in baseline.parts)) {
        return { notApplicable: `The baseline says nothing about the server's ${subject}.` };
      }
      return findingOnChanges(subject, diffParts(diffs, baseline, snapshot));
    },
  };
}
