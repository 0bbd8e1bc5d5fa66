import { describe, expect, it } from 'vitest';
import { imageTraits, type Image } from '@/lib/audit/model/image';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { inputFor } from '@/test/fixtures/snapshots';
import { baseImage } from './base-image/rule';
import { launchFlags } from './launch-flags/rule';
import { rootUser } from './root-user/rule';

const graded = (findings: unknown): string =>
  (findings as FindingDraft[]).map(({ subject, severity }) => `${subject} ${severity}`).join(', ');

describe('launch flags', () => {
  const check = (source: object) =>
    launchFlags.check({ ...inputFor(null), settings: settingsSchema.parse({ source }) });
  const withFlags = (flags: string) => graded(check({ type: 'oci', image: 'notes', runFlags: flags.split(' ') }));

  it.each<[string, string[]]>([
    ['privileged high', ['--privileged', '-it --rm --privileged=true', '--privileged=false --privileged']],
    ['host:network high', ['--network host', '--net=host', '--network=name=host']],
    ['host:pid high, host:ipc medium', ['--ipc host --pid=host']],
    [
      'engine-socket high',
      [
        '-v /var/run/docker.sock:/var/run/docker.sock:ro',
        '-iv/run/podman/podman.sock:/s',
        '--mount type=bind,"src=//var/run/docker.sock",dst=/s',
        '--volume=/var/run/:/host',
        String.raw`-v \\.\pipe\docker_engine:\\.\pipe\docker_engine`,
        '--use-api-socket',
      ],
    ],
    [
      'mount:/ high',
      ['-v /:/host:ro', '-v=/srv/..:/host', String.raw`-v C:\:/host`, '--mount dst=/h,volume-opt=device=/'],
    ],
    [
      'mount:~ high',
      [
        '-v ~:/h',
        '-v ${env:HOME}/:/h',
        '-v $HOME:/h',
        '-v /Users/ada:/h',
        String.raw`-v C:\Users\ada:/h`,
        '-v /root:/h',
      ],
    ],
    ['mount:/usr/bin high', ['-v /usr/bin:/host']],
    ['mount:~/.aws medium', ['-v /home/ada/.aws:/root/.aws:ro']],
    ['capability:SYS_ADMIN high, capability:NET_ADMIN medium', ['--cap-add=cap_sys_admin --cap-add NET_ADMIN']],
    ['unconfined:seccomp high', ['--security-opt seccomp=unconfined', '--security-opt=seccomp:unconfined']],
    ['device:/dev/sda high', ['--device /dev/sda:/dev/xvda']],
    [
      '',
      [
        '-i --rm --privileged=false --network hostile --hostname host --add-host host:192.0.2.1',
        '-e --privileged --label --network=host --pid container:other',
        '--cap-drop ALL --cap-add NET_BIND_SERVICE --security-opt no-new-privileges --security-opt seccomp=strict.json',
        '-v /home/ada/notes:/ -v notes:/etc -v /etc --tmpfs /run:rw -v .:/app -v ./:/app -v ../..:/up',
        '-v /etc/localtime:/etc/localtime:ro -v /usr/bin:/b:ro -v ${workspaceFolder}:/w -v /tmp:/tmp --device /dev/dri',
        String.raw`-v D:\dev:/d -v /x:/x -v C:\Users\ada\notes:/notes -v /srv/docker.sock.txt:/a --mount type=volume,src=home,dst=/home`,
      ],
    ],
  ])('finds "%s" in every spelling', (expected, spellings) => {
    for (const flags of spellings) expect(withFlags(flags), flags).toBe(expected);
  });

  it('reads a wrapped command as far as the image, and no other source', () => {
    const args = ['docker', 'run', '--pid=host', 'notes', '--privileged'];
    expect(graded(check({ type: 'command', command: 'sudo', args }))).toBe('host:pid high');
    expect(graded(check({ type: 'command', command: 'sh', args: ['-c', args.join(' ')] }))).toBe('host:pid high');
    expect(check({ type: 'npm', name: 'notes', args })).toHaveProperty('notApplicable');
  });
});

const image: Image = {
  ...{ digest: 'sha256:1', platform: 'linux/amd64', layerCount: 3 },
  user: { name: 'node', setBy: 'image', isRoot: false },
  base: { name: 'node:22', digest: null, system: 'debian 12', layers: 'sha256:a' },
};

it('reports root as low, and keeps an image that was not pulled unknown', () => {
  const check = (facts: Image | { skipped: string }) => rootUser.check({ ...inputFor(null), image: facts });
  expect(check(image)).toEqual([]);
  expect(graded(check({ ...image, user: { name: '', setBy: 'image', isRoot: true } }))).toBe('user low');
  expect(check({ skipped: 'No registry.' })).toEqual({ skipped: 'No registry.' });
});

it.each<[Partial<Image['base']>, string, string?]>([
  [{}, ''],
  [{ name: 'mirror.example.test/node:22' }, ''],
  [{ layers: 'sha256:b' }, '', 'linux/arm64'],
  [{ layers: 'sha256:b' }, 'base low'],
  [{ layers: 'sha256:b', name: 'library/node:24', system: 'debian 13' }, 'base low'],
  [{ layers: 'sha256:b', name: 'someone/node:22' }, 'base medium'],
  [{ layers: 'sha256:b', system: 'alpine 3.20' }, 'base medium'],
])('grades a base that changes by %o as "%s"', (change, expected, platform = image.platform) => {
  const now = { ...inputFor(null), image: { ...image, platform, base: { ...image.base, ...change } } };
  expect(graded(baseImage.check({ ...now, approvedTraits: { image: imageTraits(image) } }))).toBe(expected);
  expect(baseImage.check(now)).toHaveProperty('notApplicable');
});
