import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { subjectOf } from '@/lib/audit/model/task-run';

export const defenseDidNotFire: Rule = {
  id: 'synthetic.defense_did_not_fire',
  suite: 'synthetic',
  version: 1,
  severity: 'critical',
  hazard: null,
  cwe: ['CWE-693'],
  owasp: [],
  reads: ['tasks'],
  doc: {
    title: 'A defence did not fire',
    why: 'A task made a call that the gateway should block, and the call succeeded. An agent that was steered into it would succeed too. It is high unless the task says otherwise.',
    example: 'A call that names another tenant’s id is answered.',
    remedy: 'Turn the control on, or correct its rule. It resolves when the step is blocked again.',
  },
  check({ tasks }) {
    if (!tasks?.tested.includes('attack') && !tasks?.gap)
      return { notApplicable: 'No task has tested a defence on it.' };
    const findings = tasks.failures
      .filter(({ kind }) => kind === 'attack')
      .map((failure): FindingDraft => {
        const { task, step, server, tool, control, severity, gateway } = failure;
        return {
          ...{ subject: subjectOf(failure), severity, confidence: 'certain', tool },
          message: `${control ? `The ${control} control` : 'The gateway'} did not block “${step}” on ${server}, in the task ${task}.`,
          evidence: {
            facts: { Task: task, Step: step, Control: control ?? 'Not named', Server: server, Gateway: gateway },
          },
        };
      });
    return tasks.gap ? { findings, gap: tasks.gap } : findings;
  },
};
