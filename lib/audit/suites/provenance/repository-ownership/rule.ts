import { inspectionRule } from '../../inspection-rule';
import { judgeSignals } from '../signal-findings';

export const repositoryOwnership = inspectionRule('repository', {
  id: 'provenance.repository-ownership',
  suite: 'provenance',
  version: 1,
  severity: 'medium',
  hazard: null,
  asksOutside: true,
  cwe: ['CWE-1357'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The repository is not this package’s, or has moved or gone',
    why: 'A package may name any repository, and so borrow its good name. A repository that is gone or has changed hands no longer vouches for it.',
    example: 'A package names a well-known project’s repository, in which no manifest has its name.',
    remedy: 'Ask the publisher where the source is. After a transfer, check that you trust the new owner.',
  },
  check: (repository) =>
    judgeSignals(repository, { exists: 'medium', holdsPackage: 'medium', sameOwner: 'low', notArchived: 'low' }),
});
