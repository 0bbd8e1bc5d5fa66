import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';

export const rootUser = inspectionRule('image', {
  id: 'container.root-user',
  suite: 'container',
  version: 1,
  severity: 'low',
  hazard: null,
  cwe: ['CWE-250'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'The container runs as root',
    why: 'A flaw in a server that runs as root gives full control of the container and of whatever is mounted in it, and makes an escape easier. Many images do this, so it is low. The launch’s `--user` counts, and so does any name with the id 0.',
    example: 'The Dockerfile has no `USER` line, and the launch has no `--user`.',
    remedy: 'Add a `USER` line to the Dockerfile, or start the container with `--user 1000:1000`.',
  },
  check({ user: { name, setBy, isRoot } }) {
    if (!isRoot) return [];
    const cause = name === '' ? 'the image names no user' : `the ${setBy} sets the user ${name}`;
    return [finding('user', 'low', `The container starts as root: ${cause}.`, { user: name || 'not set', setBy })];
  },
});
