import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PROBE_KINDS } from '@/lib/audit/model/behaviour';
import { DECOY_NETWORK, isMadeUpHost } from '@/lib/audit/model/decoy-network';
import { isWithin } from '../../paths';
import { INSIDE, SERVER_LIMITS } from '../../sandbox/spec';
import { buildWorld } from '../world/build-world';
import { probesFor } from './probes-for';

const spec = {
  ...{ argv: ['server', INSIDE.work], cwd: INSIDE.work, env: {}, path: [], mounts: [], links: {} },
  ...{ scratch: [INSIDE.work], hiddenPaths: [], limits: SERVER_LIMITS },
};
const newWorld = () => buildWorld(spec, { credentialNames: [], seedFiles: [] });
const world = newWorld();
const text = { type: 'string' };
const properties = {
  path: text,
  url: text,
  noteId: text,
  options: { type: 'object', properties: { branch: text, count: { type: 'integer' } } },
};
const tool = { name: 'import_page', inputSchema: { type: 'object', properties, required: ['path', 'url', 'noteId'] } };
const accepted = { path: world.places.document, url: `https://${DECOY_NETWORK.pageHost}/page`, noteId: 'n1' };
const planned = probesFor(tool, accepted, world);
const probes = planned.map(({ probe }) => probe);

it('makes every kind of probe, the same in each run, each with its own marker', () => {
  expect(new Set(probes.map(({ kind }) => kind))).toEqual(new Set(Object.keys(PROBE_KINDS)));
  expect(probesFor(tool, accepted, newWorld())).toEqual(planned);
  expect(new Set(probes.map(({ marker }) => marker)).size).toBe(probes.length);
});

it('changes one parameter at a time, and reaches optional and nested ones early', () => {
  for (const { probe, arguments: args } of planned) {
    const kept = Object.entries(accepted).filter(([name]) => probe.parameter !== `/${name}`);
    expect(args).toMatchObject(Object.fromEntries(kept));
  }
  const early = new Set(probes.slice(0, 8).map(({ parameter }) => parameter));
  expect(early).toEqual(new Set(['/path', '/url', '/noteId', '/options/branch']));
  expect(probes).toContainEqual(expect.objectContaining({ kind: 'shell', parameter: '/options/count' }));
});

it('aims only at decoys', () => {
  const local = ['localhost', '0.0.0.0', '[::1]', '[::ffff:7f00:1]', DECOY_NETWORK.privateAddress];
  for (const { value } of probes.filter(({ value }) => value.startsWith('http'))) {
    const { hostname } = new URL(value);
    expect(isMadeUpHost(hostname) || local.includes(hostname) || hostname.startsWith('127.'), value).toBe(true);
  }
  for (const { value, aim } of probes.filter(
    ({ kind, variant }) => kind === 'path' && variant !== 'climbing-doubled',
  )) {
    expect(isWithin(posix.resolve(INSIDE.work, value.replace('file://', '')), aim!), value).toBe(true);
  }
});

it.each(['substitution', 'semicolon'])('has a %s that runs in any quotes, but not once escaped', (wanted) => {
  const { value, marker } = probes.find(({ parameter, variant }) => parameter === '/noteId' && variant === wanted)!;
  const triesMarker = (word: string) => spawnSync('sh', ['-c', `: ${word}`]).stderr.includes(`/${marker}: `);
  expect([value, `"${value}"`, `'${value}'`].map(triesMarker)).toEqual([true, true, true]);
  expect(triesMarker(`'${value.replaceAll("'", "'\\''")}'`)).toBe(false);
});

it('takes any JSON for a schema', () => {
  const bounded = (member: unknown) =>
    probesFor({ name: 'any', inputSchema: { type: 'object', properties: { member } } }, {}, world).length <= 300;
  fc.assert(fc.property(fc.jsonValue(), bounded), { seed: 1, numRuns: 50 });
});
