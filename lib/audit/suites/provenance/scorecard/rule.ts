import { inspectionRule } from '../../inspection-rule';
import { judgeSignals } from '../signal-findings';

export const scorecard = inspectionRule('repository', {
  id: 'provenance.scorecard',
  suite: 'provenance',
  version: 1,
  severity: 'low',
  hazard: null,
  asksOutside: true,
  cwe: ['CWE-1357'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'OpenSSF Scorecard rates the repository below 5 of 10',
    why: 'Scorecard measures the practices that keep a stranger’s code out of a release, such as review and safe workflows.',
    example: 'A score of 2.9, with 0 for Code-Review and Dangerous-Workflow.',
    remedy: 'Read the checks that it fails, and ask the maintainers about those that matter to you.',
  },
  check: (repository) => judgeSignals(repository, { scorecard: 'low' }),
});
