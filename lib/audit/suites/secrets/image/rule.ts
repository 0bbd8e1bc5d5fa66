import { inspectionRule } from '../../inspection-rule';
import { findingsOf, isSecret } from '../findings';

export const secretsInImage = inspectionRule('leaks', {
  id: 'secrets.image',
  suite: 'secrets',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-798', 'CWE-538'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'A secret is in an image’s layers or configuration',
    why: 'Whoever can pull the image can read its variables, its build steps and every layer, even files that a later layer deletes.',
    example: 'A build copies `.npmrc` in, installs, and deletes it in the next step.',
    remedy:
      'Revoke the secret. Give the build its secrets with `RUN --mount=type=secret`, and the server its own at start.',
  },
  check: ({ image }) => (image ? findingsOf([image], isSecret) : { notApplicable: 'It is not a container image.' }),
});
