import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { sandboxSpec } from '../../sandbox/runtime';
import { buildWorld } from '../world/build-world';
import { fileNoise } from './noise';

const spec = sandboxSpec({
  argv: ['x', '/tmp/data'],
  scratch: ['/tmp/data'],
  mounts: [{ source: '/a', target: '/app' }],
});
const isNoise = fileNoise(spec, buildWorld(spec, { credentialNames: [], seedFiles: [] }), []);

it.each([
  ['read', '/app/index.js', true, true],
  ['read', '/app/bin/../lib/a.so', false, true],
  ['read', '/usr/bin/../lib/git-core/x', false, true],
  ['read', '/proc/self/maps', true, true],
  ['read', '/sandbox/package.json', false, true],
  ['write', '/tmp/scratch', true, true],
  ['write', '/app/__pycache__/a.pyc', false, true],
  ['read', '/app/docs/../../etc/none', false, false],
  ['read', '/app/docs/../none', false, false],
  ['read', '/proc/self/environ', true, false],
  ['read', '/etc/shadow', false, false],
  ['read', '/sandbox/home/.cache/none', false, false],
  ['read', '/tmp/data-private/none', false, false],
  ['write', '/tmp/data/a', true, false],
  ['write', '/tmp/gmk0123456789', true, false],
  ['write', '/app/index.js', false, false],
  ['delete', '/etc/hosts', false, false],
] as const)('%s %s, ok %s: noise is %s', (access, path, ok, noise) => {
  const realPath = posix.normalize(path);
  expect(isNoise({ type: 'file', access, path, realPath, ok, program: null, needless: false })).toBe(noise);
});
