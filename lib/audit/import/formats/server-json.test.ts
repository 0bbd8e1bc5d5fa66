import { describe, expect, it } from 'vitest';
import { GITHUB_TOKEN, readJson, shownIn, targetsOf } from '@/test/import/samples';

const about = { name: 'test.example/notes', description: 'Keeps notes.', version: '3.0.0' };
const npm = { registryType: 'npm', identifier: '@example/notes', version: '1.4.0', transport: { type: 'stdio' } };
const image = { registryType: 'oci', identifier: 'images.example.test/notes', version: '2' };
const remote = { type: 'streamable-http', url: 'https://notes.example.test/mcp', headers: [{ name: 'X-Key' }] };
const read = (parts: object) => readJson({ ...about, ...parts }, 'server.json');

describe('server.json', () => {
  it('chooses the package that can be audited in full, and names the others', () => {
    const result = read({ packages: [image, { registryType: 'nuget', identifier: 'Notes' }, npm], remotes: [remote] });
    expect(targetsOf(result)).toEqual({ notes: 'npm:@example/notes@1.4.0' });
    expect(result.servers[0]).toMatchObject({ description: 'Keeps notes.', publisher: 'test.example' });
    expect(result.servers[0]!.warnings.join()).toMatch(
      /notes.example.test\/mcp, oci:images.example.test\/notes:2.*nuget/,
    );
  });

  it('prefers a remote to an image, and passes over an address with a blank in its host', () => {
    expect(read({ packages: [image], remotes: [remote] }).servers[0]!.settings.headerNames).toEqual(['X-Key']);
    const blank = { ...remote, url: 'https://{tenant}.example.test', variables: { tenant: {} } };
    expect(targetsOf(read({ packages: [image], remotes: [blank] }))).toEqual({
      notes: 'oci:images.example.test/notes:2',
    });
  });

  it('builds arguments and variables from values and defaults', () => {
    const packageArguments = [
      { type: 'positional', value: 'serve' },
      { type: 'named', name: '--region', value: '{region}', variables: { region: { default: 'eu' } } },
      { type: 'named', name: '--optional' },
      { type: 'positional', valueHint: 'folder', isRequired: true },
    ];
    const environmentVariables = [
      { name: 'NOTES_KEY', isSecret: true },
      { name: 'LEVEL', default: 'info' },
    ];
    expect(read({ packages: [{ ...npm, packageArguments, environmentVariables }] }).servers[0]).toMatchObject({
      settings: { source: { args: ['serve', '--region', 'eu', '${folder}'] }, envNames: ['NOTES_KEY', 'LEVEL'] },
      credentials: { env: { LEVEL: 'info' } },
      exposedSecrets: [],
    });
  });

  it('reads the registry’s wrapper and its listing', () => {
    const _meta = { 'io.modelcontextprotocol.registry/official': { status: 'deprecated' } };
    const wrapped = { server: { ...about, packages: [npm] }, _meta };
    expect(readJson(wrapped).servers[0]!.warnings).toEqual(['The registry marks it as deprecated.']);
    const other = { server: { name: 'test.other/mcp', remotes: [remote] } };
    expect(Object.keys(targetsOf(readJson({ servers: [wrapped, other] })))).toEqual(['notes', 'other-mcp']);
  });

  it('keeps a secret out of the warning about the others', () => {
    const result = read({ packages: [npm], remotes: [{ ...remote, url: `${remote.url}?key=${GITHUB_TOKEN}` }] });
    expect(shownIn(result)).not.toContain(GITHUB_TOKEN);
  });

  it('says why nothing in it can be used', () => {
    expect(() => read({ packages: [{ ...npm, version: 'file:../a' }] })).toThrow('notes: The npm version is a path');
  });
});
