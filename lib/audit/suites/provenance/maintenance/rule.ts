import { inspectionRule } from '../../inspection-rule';
import { judgeSignals } from '../signal-findings';

export const maintenance = inspectionRule('repository', {
  id: 'provenance.maintenance',
  suite: 'provenance',
  version: 1,
  severity: 'low',
  hazard: null,
  asksOutside: true,
  cwe: ['CWE-1104'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The project shows little upkeep',
    why: 'Its security policy, releases, issues, advisories, branch protection and release process show whether a flaw would be heard of and fixed. Stars do not count.',
    example: 'An advisory names no fixed version after 30 days, and most issues have no answer.',
    remedy: 'Weigh it against what the server may reach. Prefer a maintained server, or plan to fix flaws yourself.',
  },
  check: (repository) =>
    judgeSignals(repository, {
      securityPolicy: 'low',
      releases: 'low',
      issues: 'info',
      securityFixes: 'low',
      protectedBranch: 'info',
      reproducible: 'info',
    }),
});
