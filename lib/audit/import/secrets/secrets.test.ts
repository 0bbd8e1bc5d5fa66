import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SECRET_PLACEHOLDER } from '@/lib/audit/model/launch';
import { GITHUB_TOKEN, RANDOM_TOKEN, readEntry, readJson, shownIn } from '@/test/import/samples';
import { withoutSecrets } from './arguments';
import { sourceWithoutSecrets } from './source';

const PLAIN = 'plain-words-7';
const URL = 'https://example.test/mcp';
const restored = (text: string, inline: Record<string, string>) =>
  text.replace(SECRET_PLACEHOLDER, (whole, name) => inline[name] ?? whole);

const PLACES: Record<string, (secret: string) => object> = {
  variable: (secret) => ({ command: 'srv', env: { CRM_TOKEN: secret } }),
  'database variable': (secret) => ({ command: 'srv', env: { DB: `postgres://app:${secret}@db.example.test/a` } }),
  'JSON variable': (secret) => ({ command: 'srv', env: { HEADERS: `{"Authorization": "Bearer ${secret}"}` } }),
  fallback: (secret) => ({ command: 'srv', env: { API_KEY: `\${API_KEY:-${secret}}` } }),
  header: (secret) => ({ url: URL, headers: { Authorization: `Bearer ${secret}` } }),
  flag: (secret) => ({ command: 'srv', args: ['--api-key', secret] }),
  'flag with =': (secret) => ({ command: `npx notes --token=${secret}` }),
  assignment: (secret) => ({ command: 'srv', args: [`apiKey=${secret}`] }),
  'leading variable': (secret) => ({ command: `PGPASSWORD=${secret} srv` }),
  'header argument': (secret) => ({ command: 'srv', args: ['-H', `X-Api-Key: ${secret}`] }),
  'database URL': (secret) => ({ command: 'srv', args: [`redis://:${secret}@db.example.test:6379`] }),
  'connection string': (secret) => ({ command: 'srv', args: [`Server=db;User Id=app;Password=${secret};`] }),
  container: (secret) => ({ command: `docker run -e CRM_TOKEN=${secret} notes` }),
  'attached container flag': (secret) => ({ command: `docker run --env=CRM_TOKEN=${secret} notes` }),
  JSON: (secret) => ({ command: 'srv', args: ['--config', JSON.stringify({ a: { clientSecret: secret } })] }),
  'JSON in JSON': (secret) => ({ command: 'srv', args: [JSON.stringify(JSON.stringify({ token: secret }))] }),
  script: (secret) => ({ command: 'sh', args: ['-c', `cd a && srv --password '${secret}'`] }),
  bridge: (secret) => ({ command: 'npx', args: ['mcp-remote', URL, '--header', `Authorization:Bearer ${secret}`] }),
  'launcher flag': (secret) => ({ command: `npx --registry=https://app:${secret}@example.test notes` }),
  'OAuth client': (secret) => ({ url: URL, oauth: { clientId: 'a', clientSecret: secret } }),
  userinfo: (secret) => ({ url: `https://app:${secret}@example.test/mcp` }),
  query: (secret) => ({ url: `${URL}?a=b&api_key=${secret}&c=d` }),
};

describe.each(Object.entries(PLACES))('a secret in a %s', (_, place) => {
  it.each([PLAIN, GITHUB_TOKEN])('is reported once and shown nowhere (%#)', (secret) => {
    const result = readJson({ mcpServers: { sample: place(secret) } });
    expect(result.servers[0]!.exposedSecrets).toHaveLength(1);
    expect(result.servers[0]!.warnings[0]).toContain('A secret');
    expect(shownIn(result)).not.toContain(secret);
  });
});

describe('variables and headers', () => {
  it('stores literal values, and reports only the secret ones', () => {
    expect(readEntry({ command: 'srv', env: { LOG_LEVEL: 'debug', ANY: GITHUB_TOKEN } })).toMatchObject({
      settings: { envNames: ['LOG_LEVEL', 'ANY'] },
      credentials: { env: { LOG_LEVEL: 'debug', ANY: GITHUB_TOKEN }, inline: {} },
      exposedSecrets: [{ location: 'env', name: 'ANY', kind: 'GitHub token' }],
    });
  });

  it.each([
    ...[
      '${KEY}',
      '${KEY:-}',
      '${input:key}',
      '${env:KEY}',
      '$KEY',
      '%KEY%',
      '${{ secrets.KEY }}',
      '{env:KEY}',
      '$(vault read)',
    ],
    ...[
      '<your-key>',
      'YOUR_TOKEN_HERE',
      'your-api-key',
      'xxx',
      `ghp_${'x'.repeat(36)}`,
      'sk-...',
      '****',
      'changeme',
      '',
    ],
  ])('takes only the name from %j', (value) => {
    const server = readEntry({ url: URL, env: { API_KEY: value }, headers: { Authorization: `Bearer ${value}` } });
    expect(server.settings).toMatchObject({ envNames: ['API_KEY'], headerNames: ['Authorization'] });
    expect([server.credentials, server.exposedSecrets, server.warnings]).toEqual([
      { env: {}, headers: {}, inline: {} },
      [],
      [],
    ]);
    expect(withoutSecrets(['--token', value]).exposed).toEqual([]);
  });

  it.each([
    'MAX_TOKENS=4096',
    'KEY_PATH=/x',
    'AUTH_MODE=oauth',
    'USE_TOKEN=true',
    'TOKEN_URL=https://example.test/oauth/token',
    'API_KEY_HEADER=X-Api-Key',
    'APPLICATION_CREDENTIALS=keys/app.json',
    'SSH_KEY=~/.ssh/id_ed25519',
    'PROJECT_KEY=OPS2026A',
    'TOKENIZER=cl100k_base',
    'AUTHOR=team-42-docs',
    'PWD=/srv/app',
    `CLIENT_ID=${RANDOM_TOKEN}`,
    'ENGINE=Example-Llama-3-70B-Instruct-v2',
    'HANDLER=CreateIssueCommentRequestHandler2',
    `BUILD=${'3fa9c1d07b'.repeat(4)}`,
    `IMAGE=notes@sha256:${'3fa9c1d07be45268'.repeat(4)}`,
    'SITE=123e4567-e89b-42d3-a456-426614174000',
    'DB=postgres://app:${PASSWORD}@db.example.test/a',
    'DOCS=https://example.test:8443/@team/notes',
  ])('leaves the setting %s alone', (setting) => {
    expect(readEntry({ command: 'srv', env: [setting], args: [setting] }).exposedSecrets).toEqual([]);
  });

  it.each(['pa$$w0rd', 'hunter', '1234', 'two words', 'a%3Ab%C3%A9'])('counts the password %j', (password) => {
    expect(withoutSecrets(['--password', password]).inline).toEqual({ PASSWORD: password });
    expect(withoutSecrets([`--password=${password}`]).inline).toEqual({ PASSWORD: password });
  });

  it('takes a secret out of a name, and out of an argument that repeats it', () => {
    const entry = { command: 'srv', args: [PLAIN], env: { API_KEY: PLAIN } };
    const shown = shownIn(readJson({ mcpServers: { [`crm ${PLAIN}`]: entry, [GITHUB_TOKEN]: {} } }));
    expect(shown).not.toMatch(new RegExp(`${PLAIN}|${GITHUB_TOKEN}`));
  });
});

describe('withoutSecrets', () => {
  it('gives each value a name of its own, apart from those already taken', () => {
    expect(withoutSecrets(['--token', '{secret:TOKEN}', '--token', PLAIN, RANDOM_TOKEN, '--port', '80'])).toMatchObject(
      {
        args: ['--token', '{secret:TOKEN}', '--token', '{secret:TOKEN_2}', '{secret:TOKEN_3}', '--port', '80'],
        inline: { TOKEN_2: PLAIN, TOKEN_3: RANDOM_TOKEN },
      },
    );
  });

  it.each([
    [['sh', '-c', `API_KEY=${PLAIN} node a.js`], 'API_KEY={secret:API_KEY} node a.js'],
    [['mysql://app:p@ss/1@db.example.test/a'], 'mysql://app:{secret:PASSWORD}@db.example.test/a'],
    [['--no-auth', 'server1234'], 'server1234'],
    [['--token', '--verbose'], '--verbose'],
    [['-v', 'secret:/run/data'], 'secret:/run/data'],
  ])('takes the secret and no more from %j', (args, last) => expect(withoutSecrets(args).args.at(-1)).toBe(last));

  it('can be undone exactly, and changes nothing the second time', () => {
    const piece = fc.constantFrom(
      '--token',
      'KEY=',
      'password=',
      'https://a:',
      '@b/',
      '?key=',
      '"secret":"',
      '"',
      ' ',
      '-c',
      '&',
    );
    const word = fc.array(
      fc.oneof(piece, fc.constantFrom(PLAIN, GITHUB_TOKEN, RANDOM_TOKEN), fc.string({ maxLength: 4 })),
      { maxLength: 6 },
    );
    fc.assert(
      fc.property(fc.array(word.map((pieces) => pieces.join(''))), (args) => {
        const first = withoutSecrets(args);
        expect(first.args.map((arg) => restored(arg, first.inline))).toEqual(args);
        expect(withoutSecrets(first.args)).toEqual({ args: first.args, inline: {}, exposed: [] });
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('sourceWithoutSecrets', () => {
  it.each([
    [`https://example.test/s/${RANDOM_TOKEN}/mcp`, 'https://example.test/s/{secret:URL_TOKEN}/mcp'],
    [`https://example.test/${'3fa9c1d07be45268'.repeat(2)}/sse`, 'https://example.test/{secret:URL_TOKEN}/sse'],
    [`https://${GITHUB_TOKEN}@example.test`, 'https://{secret:URL_TOKEN}@example.test'],
    [`${URL}?token=a%2Bb%3D&region=eu`, `${URL}?token={secret:TOKEN}&region=eu`],
    [`${URL}/v2/customer-support-knowledge-base?key=\${KEY}`, `${URL}/v2/customer-support-knowledge-base?key=\${KEY}`],
  ])('cleans URL %#, once', (url, cleaned) => {
    const { source, inline } = sourceWithoutSecrets({ type: 'remote', url, transport: 'auto' });
    expect([source, restored(cleaned, inline)]).toEqual([{ type: 'remote', url: cleaned, transport: 'auto' }, url]);
    expect(sourceWithoutSecrets(source)).toEqual({ source, inline: {}, exposed: [] });
  });

  it('keeps a container’s flags and arguments from sharing a name', () => {
    const source = {
      type: 'oci' as const,
      image: 'notes',
      runFlags: ['-e', 'TOKEN=first'],
      args: ['--token', 'second'],
    };
    expect(sourceWithoutSecrets(source).inline).toEqual({ TOKEN: 'first', TOKEN_2: 'second' });
  });
});
