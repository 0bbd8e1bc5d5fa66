import { inspectionRule } from '../../inspection-rule';
import { findingsOf, isSecret } from '../findings';

export const customerRecords = inspectionRule('leaks', {
  id: 'secrets.customer-records',
  suite: 'secrets',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-359', 'CWE-312'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'Customer records are shipped with the server',
    why: 'Card numbers and lists of people in a package, a repository or an image reach everyone who fetches it.',
    example: 'A database export with names, addresses and card numbers was left in `data/`.',
    remedy: 'Remove the records, withdraw the versions that hold them, and tell whoever answers for privacy.',
  },
  check: ({ files, history, image }) =>
    findingsOf(
      [files, history, image].filter((search) => search !== undefined),
      (leak) => !isSecret(leak),
    ),
});
