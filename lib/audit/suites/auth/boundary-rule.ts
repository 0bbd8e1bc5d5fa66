import type { Boundary, Exchange } from '@/lib/audit/model/boundary';
import type { FindingDraft, Rule, RuleInput } from '@/lib/audit/model/rule';
import type { Confidence, Severity } from '@/lib/audit/model/severity';
import { isObserved, type Unobserved } from '@/lib/audit/model/unobserved';
import { finding } from '../finding';
import { inspectionRule } from '../inspection-rule';

type Probe = Exclude<keyof Boundary, 'network' | 'revision'>;
type Seen<Of extends Probe> = Exclude<Boundary[Of], Unobserved>;

export interface Flaw {
  severity: Severity;
  /** Default: certain. */
  confidence?: Confidence;
  message: string;
  facts: Record<string, string>;
}

interface BoundaryRule<Of extends Probe> extends Pick<Rule, 'id' | 'severity' | 'cwe' | 'doc'> {
  hazard?: Rule['hazard'];
  owasp?: string[];
  reads?: Rule['reads'];
  judge(seen: Seen<Of>, boundary: Boundary, input: RuleInput): Flaw | Unobserved | null;
}

/** A rule over one probe of a hosted server. It gives at most one finding. */
export function boundaryRule<Of extends Probe>(probe: Of, { judge, ...rule }: BoundaryRule<Of>): Rule {
  return inspectionRule('boundary', {
    ...{ suite: 'auth', version: 1, hazard: null, owasp: ['MCP07:2025'], ...rule },
    check(boundary, input): FindingDraft[] | Unobserved {
      const seen: object = boundary[probe];
      const flaw = isObserved(seen) ? judge(seen as Seen<Of>, boundary, input) : (seen as Unobserved);
      if (!flaw) return [];
      if (!isObserved(flaw)) return flaw;
      return [finding('endpoint', flaw.severity, flaw.message, flaw.facts, flaw.confidence)];
    },
  });
}

export function exchangeFacts({ method, url, rpc, headers, status }: Exchange): Record<string, string> {
  return {
    request: `${method} ${url}${rpc ? ` (${rpc})` : ''}`,
    headers: headers.join(', ') || 'none',
    answer: `HTTP ${status}`,
  };
}
