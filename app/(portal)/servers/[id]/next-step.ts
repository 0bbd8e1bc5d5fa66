import type { Tab } from '@/components/servers/server-context';
import type { Decision } from '@/lib/approvals/schemas';
import { allowsApproval, isSatisfied, type NextAction } from '@/lib/approvals/table/schemas';
import type { ServerView } from '@/lib/inventory/schemas';
import { stageName } from '@/lib/inventory/stages';

const TAB_OF_ACTION: Partial<Record<NextAction, Tab>> = {
  record: 'settings',
  worksheet: 'worksheet',
  findings: 'findings',
  behaviour: 'behaviour',
  'test-setup': 'behaviour',
  audit: 'audits',
  'review-evidence': 'evidence',
};

/** The one thing to do now, and the tab where it is done. */
export function nextStep(server: ServerView, decision: Decision): { text: string; tab: Tab } {
  const inReview = (text: string) => ({ text, tab: 'review' as const });
  if (server.stage === 'suspended')
    return inReview('It is suspended. A reviewer can reinstate it once the cause is gone.');
  if (decision.verdict === 'roll-back') return inReview('Read what went wrong, then roll it back or suspend it.');
  if (decision.verdict === 'reject') return inReview('It cannot be approved as it is. Repair the cause, or reject it.');

  const steps = decision.rows.filter(({ status }) => !isSatisfied(status)).flatMap(({ next }) => next.slice(0, 1));
  // A reviewer signs rows off when deciding, so that need not hold up the request.
  const step =
    steps.find(({ action }) => action !== 'sign-off' && action !== 'wait') ??
    steps.find(({ action }) => action === 'wait');
  if (step) return { text: step.text, tab: TAB_OF_ACTION[step.action] ?? 'review' };
  if (decision.verdict === 'hold' && steps.length === 0)
    return { text: 'Repair or triage the findings of unexpected access.', tab: 'findings' };
  if (decision.request) return inReview('The request awaits a reviewer’s decision.');
  const { lastRequest } = server;
  if (lastRequest?.status === 'changes-requested' && lastRequest.revisionId === decision.revisionId)
    return inReview('Make the changes that the reviewer asked for, then send the request again.');
  if (decision.kind === 'promotion')
    return inReview(`Request ${stageName(decision.stage)}, and a reviewer will decide.`);
  const { approval, changed } = server;
  const settled = decision.revision === 'live' && !changed && !approval?.expired && !approval?.provisional;
  return inReview(
    settled && allowsApproval(decision.verdict)
      ? 'Nothing for now. Audits keep checking that the approval holds.'
      : 'Request re-approval, and a reviewer will decide.',
  );
}
