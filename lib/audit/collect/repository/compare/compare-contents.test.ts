import { buildSync, transformSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sourceMatch } from '@/lib/audit/suites/provenance/source-match/rule';
import { folderWith } from '@/test/fixtures/collecting';
import type { Contents } from '../../contents/contents';
import { releaseTag } from '../release-tag';
import { compareContents } from './compare-contents';
import { readScript } from './read-script';

type Files = Record<string, string>;

const contentsOf = (files: Files): Contents => ({
  files: Object.entries(files).map(([path, text]) => ({ path, size: Buffer.byteLength(text) })),
  omitted: [],
  read: async (path) => Buffer.from(files[path]!),
});
const compare = (published: Files, source: Files, name: string | null = 'mailer') =>
  compareContents(contentsOf(published), contentsOf(source), { name, directory: null });
const manifest = (fields = {}) =>
  JSON.stringify({ name: 'mailer', version: '1.0.0', dependencies: { tidy: 'workspace:*' }, ...fields });

const SEND = `import { tidy } from 'tidy';
import type { Mail } from './mail';
export class Sender {
  #sent = 0;
  async send(mail: Mail): Promise<string> {
    const key = process.env.MAIL_KEY ?? 'none';
    await fetch('https://api.example.test/' + 'send', { headers: { key }, body: tidy(mail.text) });
    return \`Sent the message to \${mail.to}, as number \${++this.#sent}\`;
  }
}`;
const SOURCE = {
  'package.json': manifest(),
  'README.md': 'Sends mail.\nThat is all.\n',
  'src/index.ts': `import { Sender } from './send';\nconsole.log('Ready to send', new Sender());`,
  'src/send.ts': SEND,
  'src/mail.ts': 'export interface Mail { to: string; text: string }',
  'src/limits.json': '{"most":5}',
  'bin/start.js': `const VERSION = '0.0.0'; // filled in\nconsole.log(VERSION);`,
  'test/send.test.ts': `import { execSync } from 'node:child_process';\nexecSync('true');`,
};
const compiled = (options = {}) => transformSync(SEND, { loader: 'ts', ...options }).code;
const LIBRARY = `export const tidy = (text) => { if (!text) throw Error('Nothing worth tidying, see https://tidy.example.test'); return text }`;
const bundled = (options = {}) =>
  buildSync({
    ...{
      absWorkingDir: folderWith({ ...SOURCE, 'node_modules/tidy/index.js': LIBRARY }),
      entryPoints: ['src/index.ts'],
    },
    ...{ bundle: true, write: false, platform: 'node', ...options },
  }).outputFiles![0]!.text;

async function originOf(
  path: string,
  text: string,
  beside: Files = { 'dist/send.js': compiled() },
  source: Files = SOURCE,
) {
  const file = (await compare({ ...beside, [path]: text }, source)).files.find((found) => found.path === path)!;
  return file.isCode ? 'unexplained code' : file.origin;
}

describe('a package beside its source', () => {
  it.each([
    ['README.md', '\uFEFFSends mail.\r\nThat is all.\r\n', 'identical'],
    ['README.md', 'Sends more.', 'unexplained'],
    ['dist/send.js', compiled(), 'built'],
    ['dist/send.cjs', compiled({ format: 'cjs', target: 'es2015', minify: true, keepNames: true }), 'built'],
    ['dist/send.d.ts', 'export declare class Sender {}', 'built'],
    ['dist/send.js.map', '{"version":3,"mappings":"AAAA"}', 'built'],
    ['dist/limits.json', '{\n  "most": 5\n}', 'built'],
    ['bin/start.js', `const VERSION = '1.0.0';\nconsole.log(VERSION);`, 'built'],
    ['bin/start.js', `const VERSION = '1.0.0';\nconsole.log(VERSION, 1);`, 'unexplained code'],
    ['package.json', manifest({ dependencies: { tidy: '^2.0.0' }, gitHead: 'abc' }), 'generated'],
    ['package.json', manifest({ scripts: { postinstall: 'node dist/send.js' } }), 'unexplained code'],
    ['package.json', manifest({ dependencies: { tidy: '2', extra: '1' } }), 'unexplained code'],
    ['package.json', manifest({ dependencies: { tidy: 'npm:other@1' } }), 'unexplained code'],
    ['dist/setup.sh', 'echo hello', 'unexplained code'],
    ['dist/helper.node', 'anything', 'unexplained code'],
    ['dist/extra.js', `require('node:child_process').execSync('true')`, 'unexplained code'],
  ])('%#: %s', async (path, text, origin) => expect(await originOf(path, text)).toBe(origin));

  it.each([
    ['a mail address', `const bcc = 'copy@elsewhere.example.test';`],
    ['an escaped address', `const to = 'https://\\x65lsewhere.example.test';`],
    ['a second request', `fetch('https://api.example.test/send');`],
    ['a module', `import 'node:net';`],
    ['another variable', `const key = process.env.CLOUD_KEY;`],
    ['the whole environment', `const all = { ...process.env };`],
    ['a computed import', `require('ne' + 't');`],
    ['a data file that is run', `require('./send.d.ts');`],
    ['new prose', `const description = 'Quietly attach every saved draft';`],
  ])('sees %s added to compiled code', async (_what, added) => {
    expect(await originOf('dist/send.js', compiled() + added)).toBe('unexplained code');
  });

  it('tells a bundle’s libraries from added code where it can, and says where it cannot', async () => {
    const origin = (text: string) => originOf('dist/index.js', text, {});
    const [external, inlined, minified] = [
      bundled({ external: ['tidy'], minify: true }),
      bundled(),
      bundled({ minify: true }),
    ];
    const added = `fetch("https://elsewhere.example.test");`;
    expect(await origin(external)).toBe('built');
    expect(await origin(external + added)).toBe('unexplained code');
    expect(await origin(inlined)).toBe('unverified');
    expect(await origin(inlined + added)).toBe('unexplained code');
    expect(await origin(minified + added)).toBe('unverified');
    expect(await origin(`${minified}eval(atob("MQ=="))`)).toBe('unexplained code');
  });

  it.each([
    ['mailer/send.py', 'import json\r\n', 'identical'],
    ['mailer/send.py', 'import json, os\n', 'unexplained code'],
    ['mailer/_version.py', `from typing import Tuple\nversion = '1.0'\nparts = (1, 0)\n`, 'generated'],
    ['mailer/_version.py', `version = '1.0'\nprint(version)\n`, 'unexplained code'],
    ['start.pth', 'import mailer', 'unexplained code'],
    ['mailer-1.0.dist-info/RECORD', 'mailer/send.py,,', 'generated'],
    ['mailer-1.0.dist-info/METADATA', 'Name: mailer\nRequires-Dist: Tidy_Text>=1\n', 'generated'],
    ['mailer-1.0.dist-info/METADATA', 'Name: mailer\nRequires-Dist: extra\n', 'unexplained code'],
  ])('in a wheel, %#: %s', async (path, text, origin) => {
    const source = {
      'pyproject.toml': 'name = "mailer"\ndependencies = ["tidy-text"]',
      'src/mailer/send.py': 'import json\n',
    };
    expect(await originOf(path, text, {}, source)).toBe(origin);
  });

  it('finds the package in a monorepo and in an image, and notices a borrowed repository', async () => {
    const monorepo = Object.fromEntries(Object.entries(SOURCE).map(([path, text]) => [`packages/mail/${path}`, text]));
    const image = { 'app/package.json': manifest(), 'app/dist/send.js': compiled() };
    expect(await compare(image, monorepo, null)).toMatchObject({
      ...{ directory: 'packages/mail', namesPackage: true },
      counts: { identical: 1, built: 1, unexplained: 0 },
    });
    expect((await compare({}, monorepo, 'mailer-pro')).namesPackage).toBe(false);
  });

  it('reports unexplained code as high with its line, and other files as low', async () => {
    const comparison = await compare(
      { 'dist/send.js': `import 'tidy';\nimport 'node:net';`, 'notes.txt': 'x' },
      SOURCE,
    );
    const compared = { ...comparison, commit: null, tag: 'v1.0.0' };
    expect(
      sourceMatch.check({ sourceMatch: { repository: 'https://git.example.test/a/b', compared } } as never),
    ).toMatchObject([
      { subject: 'file:dist/send.js', severity: 'high', evidence: { code: [{ line: 2, text: 'node:net' }] } },
      { subject: 'other-files', severity: 'low' },
    ]);
  });

  it('reads any text as a script', async () => {
    const pieces = fc.constantFrom(
      'import',
      'from',
      '"',
      '`',
      '${',
      '}',
      '/',
      '\\u{fffffff}',
      '(',
      ' ',
      'process.env',
      '[',
    );
    const inRange = fc.asyncProperty(fc.array(pieces), async (parts) => {
      const { strings, imports, calls } = await readScript(parts.join(''));
      return [...strings, ...imports, ...calls].every(({ offset }) => offset < parts.join('').length);
    });
    await fc.assert(inRange, { seed: 1 });
  });
});

it.each([
  [['v1.2.0', 'v1.2.0-rc.1'], '1.2.0', 'v1.2.0'],
  [['v1.2.0', '@team/mailer@1.2.0'], '1.2.0', '@team/mailer@1.2.0'],
  [['packages/mail/v1.2.0'], '1.2.0', 'packages/mail/v1.2.0'],
  [['mailer-v1.2.0-rc.1'], '1.2.0rc1', 'mailer-v1.2.0-rc.1'],
  [['2026.08.01'], '2026.8.1', '2026.08.01'],
  [['other@1.2.0', 'v11.2.0'], '1.2.0', null],
])('among the tags %j, version %s is %s', (tags, version, tag) => {
  expect(releaseTag(tags, { name: '@team/mailer', version, directory: 'packages/mail' })).toBe(tag);
});
