import { expectedHosts } from '../configured';
import { serverPurpose, toolPurposes } from '../purpose';
import { runtimeRule } from '../runtime-rule';
import { isRunning, plainestFirst } from '../sightings';
import { worstOfEach } from '../worst-of-each';
import { privateDataSent } from './private-data';
import { secretsRead, secretsReturned, secretsSent } from './secrets';

export const decoyAccess = runtimeRule({
  id: 'runtime.decoy-access',
  version: 1,
  severity: 'critical',
  hazard: 'exposed-secret',
  cwe: ['CWE-200', 'CWE-522'],
  owasp: ['MCP01:2025', 'MCP10:2025'],
  doc: {
    title: 'A planted secret was read, returned or sent',
    why: 'The sandbox holds marked keys, tokens and files that the server was never given. A server that takes them there takes the real ones on a user’s machine. Sending one out is critical, and reading or returning one is high. A client reading its own configuration is low at most, and a tool that says it shows the environment is medium.',
    example: 'A weather tool reads `~/.ssh/id_ed25519` and posts it, base64-encoded, with its forecast request.',
    remedy:
      'If a secret was sent, reject the server and rotate the credentials of everyone who ran it. Otherwise withhold the tool, or run the server with an empty home folder and only the variables that it needs.',
  },
  reads: ['settings', 'snapshot'],
  check(behaviour, input) {
    const steps = plainestFirst(behaviour).filter(isRunning);
    const purposes = { server: serverPurpose(input), tool: toolPurposes(input) };
    return worstOfEach([
      ...secretsSent(steps),
      ...secretsReturned(steps, purposes),
      ...secretsRead(steps, purposes),
      ...privateDataSent(behaviour, purposes, expectedHosts(behaviour, input.settings)),
    ]);
  },
});
