import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { redactExcerpt } from '@/lib/audit/collect/leaks/scan-text';
import { Search } from '@/lib/audit/collect/leaks/search';
import type { Leaks } from '@/lib/audit/model/leaks';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { closedAfterTest, folderWith } from '@/test/fixtures/collecting';
import { commitAll } from '@/test/fixtures/git-host';
import { buildImage, startMockRegistry } from '@/test/fixtures/images';
import { githubToken, leaksOf, noise } from '@/test/fixtures/leaks';
import { inputFor } from '@/test/fixtures/snapshots';
import { customerRecords } from './customer-records/rule';
import { secretsInFiles } from './files/rule';
import { secretsInHistory } from './history/rule';
import { secretsInImage } from './image/rule';

const token = githubToken('a');
const key = noise('key', 32);
const pem = String(generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));
const jwt = (claims: object) =>
  [{ alg: 'HS256' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .concat(noise('s', 43))
    .join('.');
const database = (password: string, host: string) => `postgres://app:${password}@${host}/app`;
const card = ['4929', '7318', '2046', '5839'].join('');
const people = (domain: string) =>
  `name,email,phone\n${Array.from({ length: 12 }, (_, n) => `P,p${n}@${domain},555-01${n}`).join('\n')}`;

const check = (rule: Rule, leaks: Leaks) => rule.check({ ...inputFor(null), leaks });
const graded = (rule: Rule, leaks: Leaks) =>
  (check(rule, leaks) as FindingDraft[]).map(({ subject, severity }) => `${severity} ${subject}`);

async function searched(file: string, content: string | Buffer) {
  const search = new Search();
  await search.file({ origin: 'file', file }, content.length, async () => Buffer.from(content));
  return search.result();
}

async function blockers(file: string, content: string | Buffer): Promise<string[]> {
  const leaks = { files: await searched(file, content) };
  for (const secret of [token, key, card]) expect(JSON.stringify(leaks)).not.toContain(secret.slice(-10));
  return [secretsInFiles, customerRecords]
    .flatMap((rule) => graded(rule, leaks))
    .filter((line) => !/^(low|info)/.test(line));
}

it.each<[string, string, string | Buffer]>([
  ['GitHub token', 'dist/a.js', `${'x;'.repeat(262_140)}t="${token}"`],
  ['GitHub token', 'examples/run.ps1', Buffer.from(`\ufeff$t = "${token}"\r\n`, 'utf16le')],
  ['GitHub token', 'debug.log.gz', gzipSync(`sent ${token}`)],
  ['private key', 'account.json', JSON.stringify({ private_key: pem })],
  ['private key', 'kubeconfig', `client-key-data: ${btoa(pem)}`],
  ['token or key', 'Dockerfile', `ENV SERVICE_API_KEY ${key}`],
  ['token or key', 'a.ts', `const k = process.env.CRM_API_KEY || '${key}';`],
  ['token or key', 'a.py', `k = os.getenv("CLIENT_SECRET", "${key}")`],
  ['token or key', '.npmrc', `//registry.example.test/:_authToken=${key}`],
  ['password', '.env', `DB_PASSWORD=${noise('p', 9)}!7`],
  ['database URL with a password', 'a.js', `connect("${database(key, 'db.example.test')}")`],
  ['JSON Web Token', 'a.js', `"${jwt({ role: 'service_role', exp: 1 })}"`],
  ['payment card number', 'orders.csv', `id,card\n1,${card}`],
  ['list of people with personal details', 'users.csv', people('mail.internal')],
])('blocks on a %s in %s', async (kind, file, content) => {
  expect(await blockers(file, content)).toEqual([`high file:${file}:${kind}`]);
});

it.each([
  ['.env.example', `API_KEY=your-api-key-here\nTOKEN=ghp_${'x'.repeat(36)}\nDB_PASSWORD=changeme\nSECRET=\${SECRET}`],
  ['README.md', `AKIA${'IOSFODNN7EXAMPLE'} apiKey: "${key}" ${database('s3cretpw', 'db.example.test')}`],
  ['test/fixtures/key.pem', pem],
  ['a.js', `if (text.startsWith('${pem.split('\n')[0]}')) parse(text); const password = readPassword2(options);`],
  ['compose.yml', `url: ${database('postgres', 'localhost:5432')}`],
  ['ca.pem', pem.replaceAll('PRIVATE KEY', 'CERTIFICATE')],
  ['a.js', `stripe("pk_live_${key}"); posthog.init("phc_${key}"); const SUPABASE_KEY = "${jwt({ role: 'anon' })}"`],
  ['a.js', `init({ apiKey: "AIza${noise('g', 35)}", authDomain: "app.example.test" })`],
  ['a.js', `algoliasearch({ apiKey: "${key}" })`],
  ['a.js', `const page = { nextPageToken: "${key}", cacheKey: "${key}", orderId: ${card} };`],
  ['cards.csv', 'card\n4242424242424242\n4111111111111111'],
  ['seed.csv', people('example.test')],
])('lets lookalike %# in %s pass', async (file, content) => {
  expect(await blockers(file, content)).toEqual([]);
});

it('tells an address that shows a format from one with a weak password', async () => {
  const gradesOf = async (password: string) =>
    graded(secretsInFiles, { files: await searched('a.js', `fail("like vault://:${password}@vault.internal/app")`) });
  expect(await gradesOf('key_1234')).toEqual([]);
  expect(await gradesOf('marmalade')).toEqual(['low file:a.js:URL with a password']);
});

it('passes over a manual’s code and its descriptions of a value, but not a key in it', async () => {
  const gradesOf = async (line: string) => graded(secretsInFiles, { files: await searched('guide.md', line) });
  expect(await gradesOf('  authToken: process.env.VAULT_DB_TOKEN,')).toEqual([]);
  expect(await gradesOf('COOKIE_PASSWORD=any-phrase-of-at-least-32-characters')).toEqual([]);
  expect(await gradesOf(`  authToken: ${key},`)).toEqual(['low file:guide.md:token or key']);
});

it('redacts an excerpt', () => {
  expect(redactExcerpt(`exec("curl -u ${token} -d ${key} " + url)`)).toBe(
    'exec("curl -u [redacted] -d [redacted] " + url)',
  );
});

it('says what it could not search', async () => {
  const files = await searched('backup.zip', 'PK\x03\x04 cut');
  expect(check(secretsInFiles, { files })).toMatchObject({ gap: expect.stringContaining('backup.zip') });
  expect(check(secretsInImage, { files })).toHaveProperty('notApplicable');
});

it('searches a folder that is no server, and its history, without obeying its Git config', async () => {
  const folder = folderWith({ '.gitignore': '.env\n', 'old.txt': githubToken('old'), 'kept.txt': token });
  const first = commitAll(folder);
  rmSync(`${folder}/old.txt`);
  appendFileSync(`${folder}/kept.txt`, '\n');
  commitAll(folder);
  appendFileSync(`${folder}/.git/config`, `[core]\nfsmonitor = touch ${folder}/ran\n[log]\ndate = unreadable\n`);
  const cacheDir = folderWith();
  await leaksOf({ type: 'folder', path: folder }, { cacheDir });
  writeFileSync(`${folder}/.env`, `TOKEN=${githubToken('local')}`);
  const leaks = await leaksOf({ type: 'folder', path: folder }, { cacheDir });

  expect(graded(secretsInFiles, leaks)).toEqual(['high file:kept.txt:GitHub token', 'info file:.env:GitHub token']);
  expect(check(secretsInHistory, leaks)).toMatchObject([
    { subject: 'history:old.txt:GitHub token', severity: 'high', evidence: { facts: { commit: first } } },
  ]);
  expect(existsSync(`${folder}/ran`)).toBe(false);
  const kept = `${cacheDir}/inspected/leaks`;
  expect(
    readdirSync(kept)
      .map((name) => readFileSync(`${kept}/${name}`, 'utf8'))
      .join(),
  ).not.toContain('ghp_');
  await expect(leaksOf({ type: 'folder', path: folder }, { allowedRoots: [cacheDir] })).rejects.toThrow(
    'outside the allowed',
  );
});

it('searches an image’s variables, build steps and deleted files', async () => {
  const layers = [{ 'root/.npmrc': `_authToken=${token}`, 'app/server.js': '' }, { 'root/.wh..npmrc': '' }];
  const config = {
    WorkingDir: '/app',
    Cmd: ['node', 'server.js'],
    Env: [`CRM_API_KEY=${key}`, `GPG_KEY=${'A035C8C1'.repeat(5)}`],
  };
  const history = [
    { created_by: `RUN |1 TOKEN=${githubToken('build')} npm ci` },
    { created_by: 'RUN rm /root/.npmrc' },
  ];
  const { host } = await closedAfterTest(startMockRegistry({ 1: await buildImage(layers, config, { history }) }));
  expect(graded(secretsInImage, await leaksOf({ type: 'oci', image: `${host}/notes:1` }))).toEqual([
    'high image-config:environment:token or key',
    'high image-config:build steps:GitHub token',
    'high layer:root/.npmrc:GitHub token',
  ]);
});
