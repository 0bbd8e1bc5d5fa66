import { inspectionRule } from '../../inspection-rule';
import { findingsOf, isSecret } from '../findings';

export const secretsInFiles = inspectionRule('leaks', {
  id: 'secrets.files',
  suite: 'secrets',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-798', 'CWE-321'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'A secret is written out in the server’s files',
    why: 'Everyone who installs the server gets its files, and with them the credential.',
    example: 'A bundler wrote the build machine’s API token into `dist/index.js`.',
    remedy: 'Revoke the secret, read the new one from the environment, and publish a version without it.',
  },
  check: ({ files }) => findingsOf([files], isSecret),
});
