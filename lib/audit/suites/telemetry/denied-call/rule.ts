import { toolsThatCan, type Capability } from '@/lib/audit/model/capability';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { DENIAL_DAYS, type Telemetry } from '@/lib/audit/model/telemetry';
import { counted } from '@/lib/audit/text/shorten';
import { telemetryRule } from '../telemetry-rule';

/** These fire on an attempt to cross a boundary, whatever the tool. */
const BOUNDARIES = ['tenant', 'read-then-send', 'result-instructions', 'result-secrets'];
/** These fire in ordinary use, or have a rule of their own. */
const ROUTINE = [
  ...['authentication', 'approval', 'definition', 'credential', 'schema', 'unavailable'],
  ...['rate', 'session-calls', 'records', 'files', 'bytes', 'spend'],
];

function isHighRisk({ tool, control }: Telemetry['denials'][number], { tools }: Telemetry): boolean {
  if (BOUNDARIES.includes(control ?? '')) return true;
  if (ROUTINE.includes(control ?? '')) return false;
  const can = (capability: Capability): boolean => tool !== null && toolsThatCan(tools, capability).includes(tool);
  if (control === 'destination-list' && can('sends-outward')) return true;
  return can('irreversible') || can('executes');
}

export const deniedCall = telemetryRule({
  id: 'telemetry.denied-call',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-285'],
  owasp: [],
  doc: {
    title: 'A high-risk call was denied',
    why: 'The control held, but someone or something tried to cross a boundary, or to use a tool that runs code or cannot be undone. Limits, expired tokens and refusals of harmless tools are not reported.',
    example: 'A caller names another tenant’s id, or calls `delete_project`, which the stage withholds.',
    remedy: `Follow the call in the call log to see who made it and what they read before. It resolves after ${DENIAL_DAYS} days without another.`,
  },
  check: (telemetry) =>
    telemetry.denials
      .filter((denial) => isHighRisk(denial, telemetry))
      .map(({ tool, control, count }): FindingDraft => {
        const by = control ? `by the ${control} control` : 'by its gateway';
        return {
          ...{ subject: JSON.stringify([tool, control]), severity: 'medium', confidence: 'certain', tool },
          message: `${counted(count, 'high-risk call')}${tool ? ` of ${tool}` : ''} denied ${by} in ${DENIAL_DAYS} days.`,
          evidence: { facts: { Control: control ?? 'Not named' } },
        };
      }),
});
