import type { Flow, SinkKind } from '@/lib/audit/model/code';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/model/severity';
import { groupBy } from '@/lib/audit/snapshot/json';
import { inspectionRule } from '../inspection-rule';
import { withGap } from './coverage-gap';
import { gradeOf, isCapability } from './grade';

interface FlowRule extends Pick<Rule, 'id' | 'severity' | 'hazard' | 'cwe' | 'owasp' | 'doc'> {
  /** The sinks that it reports, and what an argument reaches at each. */
  reaches: Partial<Record<SinkKind, string>>;
}

const NOT_FOLLOWED = 'No tool handler was recognised, so what reaches its dangerous calls is not known.';

/** One finding for a tool, showing its worst path. */
function findingOf(ofTool: Flow[], reaches: FlowRule['reaches']): FindingDraft[] {
  const graded = ofTool
    .filter(({ kind }) => kind in reaches)
    .map((flow) => ({ ...flow, severity: gradeOf(flow, ofTool) }));
  const [worst] = graded.sort(bySeverity);
  if (!worst) return [];
  const { tool, argument, kind, api, severity, checked, use, path } = worst;
  const others = new Set(
    graded.flatMap((flow) => (flow.argument && flow.argument !== argument ? [flow.argument] : [])),
  );
  const who = `${argument ? `The argument "${argument}"` : 'An argument'} of ${tool ? `"${tool}"` : 'a tool'}`;
  const what = `${use === 'built' ? 'is built into' : 'is used as'} ${reaches[kind]} (${api})`;
  const guard = checked
    ? 'It is checked on the way, but not in a manner known to be enough.'
    : 'No guard was found on the way.';
  return [
    {
      subject: tool ? `tool:${tool}` : 'unnamed-tool',
      severity,
      confidence: checked ? 'low' : severity === 'medium' ? 'medium' : 'high',
      tool,
      message: `${who} ${what}. ${isCapability(worst) ? 'That appears to be what the tool is for.' : guard}`,
      evidence: { code: path, ...(others.size > 0 && { facts: { 'Other arguments': [...others].sort().join(', ') } }) },
    },
  ];
}

/** A rule that reports the paths from tool arguments to some kinds of sink. */
export function flowRule({ reaches, ...rule }: FlowRule): Rule {
  return inspectionRule('code', {
    ...rule,
    suite: 'source',
    version: 2,
    check(code) {
      const byTool = groupBy(code.flows, ({ tool }) => tool);
      const findings = [...byTool.values()].flatMap((flows) => findingOf(flows, reaches));
      const checked = withGap(code, findings);
      const isBlind = code.handlers === 0 && code.sinks.some(({ kind }) => kind in reaches);
      return isBlind && Array.isArray(checked) ? { findings, gap: NOT_FOLLOWED, awaitsSetup: true } : checked;
    },
  });
}
