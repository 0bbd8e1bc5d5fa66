import type { Exposure } from '@/lib/audit/model/code';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { inspectionRule } from '../inspection-rule';
import { withGap } from './coverage-gap';

interface ExposureRule extends Pick<Rule, 'id' | 'cwe' | 'doc'> {
  kind: Exposure['kind'];
  message: string;
}

/** Low, since the code that listens is often an optional mode. The runtime suite shows whether it is in use. */
export function exposureRule({ kind, message, ...rule }: ExposureRule): Rule {
  return inspectionRule('code', {
    ...rule,
    ...{ suite: 'source', version: 1, severity: 'low', hazard: null, owasp: ['MCP07:2025'] },
    check(code) {
      const places = code.exposures.filter((exposure) => exposure.kind === kind).map(({ place }) => place);
      const finding: FindingDraft = {
        subject: kind,
        severity: 'low',
        confidence: 'high',
        tool: null,
        message,
        evidence: { code: places },
      };
      return withGap(code, places.length > 0 ? [finding] : []);
    },
  });
}
