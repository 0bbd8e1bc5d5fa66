import { inspectionRule } from '../../inspection-rule';
import { findingsOf, isSecret } from '../findings';

export const secretsInHistory = inspectionRule('leaks', {
  id: 'secrets.history',
  suite: 'secrets',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-798', 'CWE-540'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'A secret is in the Git history',
    why: 'Deleting a secret in a later commit leaves it in every clone.',
    example: 'A `.env` file was committed, and removed a day later.',
    remedy: 'Revoke the secret. Then record an exception, or rewrite the history.',
  },
  check({ history }) {
    if (!history) return { notApplicable: 'It comes with no Git history.' };
    if (history.shallow && history.leaks.length === 0 && history.gaps.length === 0) {
      return { notApplicable: 'The clone is shallow. To have its history searched, run `git fetch --unshallow`.' };
    }
    return findingsOf([history], isSecret);
  },
});
