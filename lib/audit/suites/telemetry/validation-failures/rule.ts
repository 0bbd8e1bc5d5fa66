import type { FindingDraft } from '@/lib/audit/model/rule';
import { RECENT_HOURS } from '@/lib/audit/model/telemetry';
import { telemetryRule } from '../telemetry-rule';

const MIN_FAILURES = 10;
/** A busy tool sees some mistakes every hour. */
const MIN_SHARE = 0.05;

export const validationFailures = telemetryRule({
  id: 'telemetry.validation-failures',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-20'],
  owasp: [],
  doc: {
    title: 'Arguments keep failing validation',
    why: `One caller’s arguments for one tool were refused ${MIN_FAILURES} times in a clock hour, and that is at least ${MIN_SHARE * 100}% of the tool’s calls. That is probing, or a client built for another schema.`,
    example: 'An agent tries one unknown field after another on `query`.',
    remedy: `Find the caller in the call log, and repair or disable it. It resolves after ${RECENT_HOURS} hours below the threshold.`,
  },
  check({ invalid }) {
    const repeated = invalid.filter(
      ({ count, forwarded }) => count >= MIN_FAILURES && count >= (count + forwarded) * MIN_SHARE,
    );
    const worst = new Map(repeated.toSorted((a, b) => a.count - b.count).map(({ tool, count }) => [tool, count]));
    return [...worst].map(([tool, count]): FindingDraft => ({
      ...{ subject: `tool:${tool ?? ''}`, severity: 'medium', confidence: 'high', tool, evidence: {} },
      message: `One caller’s arguments${tool ? ` for ${tool}` : ''} failed validation ${count} times in an hour.`,
    }));
  },
});
