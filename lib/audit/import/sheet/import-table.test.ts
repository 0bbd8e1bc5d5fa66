import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAppError } from '@/lib/platform/errors';
import { GITHUB_TOKEN, RANDOM_TOKEN, readText, shownIn, targetsOf } from '@/test/import/samples';
import { joinWords, splitLines } from '../launch/split-command';
import { parseFile } from '../parse-file';
import { parseInput } from '../parse-input';
import { IMPORT_TEMPLATE } from './template';

const SEEDED = { seed: 9, numRuns: 200 };
const TICKETS = 'https://tickets.example.test/mcp';
const PLAIN = `Name,URL,Package,Version\ncafé,${TICKETS},,\nnotes,,@example/notes,1.10\n`;
const TARGETS = { café: TICKETS, notes: 'npm:@example/notes@1.10' };
const read = (...lines: string[]) => readText(lines.join('\n'), 'inventory.csv');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each<[string, string | Buffer]>([
  ['commas', PLAIN],
  ['semicolons and CRLF', PLAIN.replaceAll(',', ';').replaceAll('\n', '\r\n')],
  ['pipes and CR', PLAIN.replaceAll(',', ' | ').replaceAll('\n', '\r')],
  ['a sep line', `sep=^\n${PLAIN.replaceAll(',', '^')}`],
  ['a title and blank rows', `MCP servers; 2026,,,\nOwner:,Security\n\n,,,\n${PLAIN}`],
  ['totals and notes', `${PLAIN},,,\nTotal,,2,\nNote: ask first, then add,,\nKept by the platform team\n`],
  ['empty leading columns', PLAIN.replace(/^(?=.)/gm, ',,').replaceAll(',', '\t')],
  ['other spellings', PLAIN.replace(/.*/, ' MCP Server-Name *,Endpoint (URL),NPM_PACKAGE,ver.')],
  ['no-break spaces', PLAIN.replaceAll(',', '\u00a0,\u00a0')],
  ['quotes after spaces', PLAIN.replace(/[^,\n]+/g, ' "$&"')],
  ['a Markdown fence', `\`\`\`csv\n${PLAIN}\`\`\``],
  ['short rows', PLAIN.replace(',,\n', '\n')],
  ['guarded cells', PLAIN.replace('@', "'@").replace('1.10', '"=""1.10"""')],
  ['UTF-8 with a mark', `\ufeff${PLAIN}`],
  ['UTF-16 LE with a mark', utf16(`\ufeff${PLAIN.replaceAll(',', '\t')}`)],
  ['UTF-16 LE', utf16(PLAIN)],
  ['UTF-16 BE with a mark', utf16(`\ufeff${PLAIN}`).swap16()],
  ['UTF-16 BE', utf16(PLAIN).swap16()],
  ['Windows-1252', Buffer.from(PLAIN, 'latin1')],
])('reads %s, under any file name', (_, file) => {
  for (const name of ['inventory.csv', 'stdin']) {
    const result = parseFile(Buffer.from(file), name);
    expect([targetsOf(result), result.problems]).toEqual([TARGETS, []]);
  }
});

test('reads pasted cells and the template', () => {
  expect(targetsOf(parseInput(PLAIN.replaceAll(',', '\t')))).toEqual(TARGETS);
  expect(read(IMPORT_TEMPLATE)).toMatchObject({ servers: { length: 3 }, problems: [], notes: [] });
});

test.each([
  ['mcp-server-git\nmcp-server-time', 'npm:mcp-server-git npm:mcp-server-time'],
  ['notes\ngit\nwiki', 'npm:notes npm:git npm:wiki'],
  ['npx notes\n# docker\ndocker run images.example.test/a:2', 'npm:notes oci:images.example.test/a:2'],
  ['npx notes --tools git,docker,url\nnpx wiki --tools a,b', 'npm:notes npm:wiki'],
  [`npx notes \\\n  --url \\\n  ${TICKETS}`, 'npm:notes'],
  [`# Name, URL\n${TICKETS}`, TICKETS],
  [`url\n${TICKETS}`, TICKETS],
  [`Our servers\nURL\n${TICKETS}`, TICKETS],
  [`#\tName\tURL\n1\ttickets\t${TICKETS}`, TICKETS],
])('tells typed lines from pasted cells: %j', (text, targets) => {
  expect(Object.values(targetsOf(parseInput(text))).join(' ')).toBe(targets);
});

test.each([
  ['Cargo.toml', '[package]\nname = "notes"\nversion = "1.0.0"\n'],
  ['compose.yaml', 'services:\n  notes:\n    command:\n      - serve\n'],
])('a line of %s is no heading', (name, text) => {
  expect(() => readText(text, name)).toThrow(/^No servers were found/);
});

test.each([
  ['Package,Type,Version', 'notes,Python,v1.2', { type: 'pypi', name: 'notes', version: '1.2' }],
  ['Image,Tag', 'images.example.test:5000/a,2', { image: 'images.example.test:5000/a:2' }],
  ['Command,Args', 'npx,"[""-y"",""notes"",""a b""]"', { type: 'npm', name: 'notes', args: ['a b'] }],
  ['Command,Package,Args', 'uvx,notes,--fast', { type: 'pypi', name: 'notes', args: ['--fast'] }],
  ['Command,Args', 'node,"server.js ""a b"""', { command: 'node', args: ['server.js', 'a b'] }],
  ['URL / Package', 'npx -y notes@1', { type: 'npm', version: '1' }],
  ['URL,Package,Transport', `${TICKETS},notes,SSE`, { url: TICKETS, transport: 'sse' }],
  ['Package,Type', 'notes,Social', { type: 'npm' }],
  ['URL,Package', 'n/a,notes', { name: 'notes' }],
  ['Endpoint,Kind', `${TICKETS},A2A agent`, { type: 'a2a' }],
])('%s: %s', (headings, row, source) => {
  expect(read(headings, row).servers[0]?.settings.source).toMatchObject(source);
});

test('a bad row is named as the spreadsheet numbers it, and costs only itself', () => {
  const result = read(
    ...['sep=,', 'Inventory', '', 'Name,Description,Package,Version', 'a,"two\nlines",a,', 'empty,,,'],
    ...['open,"never closed,b,', 'c,a 5" disk,c,', 'a,,a,', 'date,,d,01.02.2003', 'prose,,ask the team,'],
    ...['split,,e,1,5', 'f,"quoted",f,'],
  );
  expect(Object.keys(targetsOf(result))).toEqual(['a', 'c', 'f']);
  expect(result.servers[0]?.description).toBe('two\nlines');
  expect(result.problems.map(({ entry, message }) => `${entry}: ${message}`)).toEqual(
    [
      /^row 5 \(empty\): It has no URL/,
      /^row 6 \(open\): A cell opens a quote/,
      /^row 8 \(a\): It repeats row 4/,
      /^row 9 \(date\): .* a date/,
      /^row 10 \(prose\): The package is not/,
      /^row 11 \(split\): It has more cells/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  ['Start args', 'Required env vars'],
  ['Command-line arguments', 'Launch environment'],
  ['Command args', 'Needed variables'],
  ['CLI params', 'Extra env'],
])('"%s" and "%s" are the arguments and the variables', (args, env) => {
  const { servers, notes } = read(`Package;Version;${args};${env};Owner;Dept.`, '@example/notes;;--demo;LEVEL=2;;IT');
  expect(servers[0]?.settings).toMatchObject({ source: { args: ['--demo'] }, envNames: ['LEVEL'] });
  expect(notes).toEqual(['Columns that were not read: Dept.']);
});

test('whatever is not read is named', () => {
  expect(read('Name,URL,Stage,Cost,', `a,${TICKETS},Production,5,x`, 'Total,1').notes).toEqual([
    expect.stringMatching(/Stage grants no stage.*Adopt/),
    'Columns that were not read: Cost, column E. If one holds the Version, Arguments, Variables or Owner, give it that heading.',
    expect.stringMatching(/skipped.*: 3\.$/),
  ]);
});

test('secrets are taken out, and never echoed', () => {
  const result = read(
    'Name,Target,Env,Headers,API key,Owner,Notes',
    `a,notes,"MODE=a,b c; CRM_TOKEN=${RANDOM_TOKEN}, LOG_LEVEL",,${GITHUB_TOKEN},${GITHUB_TOKEN},uses ${RANDOM_TOKEN}`,
    `b,${TICKETS}?key=${RANDOM_TOKEN},production,Authorization: Bearer ${GITHUB_TOKEN}`,
    `${GITHUB_TOKEN},${GITHUB_TOKEN}`,
    `c,notes,${GITHUB_TOKEN}`,
    `d,other,${RANDOM_TOKEN}`,
  );
  expect(result.servers.map(({ settings }) => settings.envNames)).toEqual([['MODE', 'CRM_TOKEN', 'LOG_LEVEL'], []]);
  expect(result.servers[0]?.credentials.env).toEqual({ MODE: 'a,b c', CRM_TOKEN: RANDOM_TOKEN });
  expect(shownIn(result) + result.notes).not.toMatch(new RegExp(`${GITHUB_TOKEN}|${RANDOM_TOKEN}`));
});

test.each([
  ['servers.xlsx', 'PK\x03\x04\0\0', /Save As > CSV/],
  ['stdin', 'PK\x03\x04\0\0xl/workbook.xml', /Save As > CSV/],
  ['a.csv', '', /the file is empty/],
  ['a.csv', 'Name,Cost\na,1', /Put headings above/],
  ['a.csv', 'Name,Source\na,Internal', /row 2 \(a\): The target is not/],
  ['a.csv', 'Name,URL', /below the headings in row 1/],
  ['a.csv', `Package\n${'a\n'.repeat(1001)}`, /more than 1,000 servers/],
])('%s is refused with the fix (%#)', (name, text, message) => {
  expect(() => readText(text, name)).toThrow(message);
});

test('a line of a config is not taken for headings', () => {
  const config = `mcpServers:\n  a:\n    url: ${TICKETS}\n    note: |\n      name,url,command\n      x,y,z\n`;
  expect(targetsOf(readText(config, 'stdin'))).toEqual({ a: TICKETS });
});

test('joined words split into the same words', () => {
  const word = fc.string({ unit: fc.constantFrom(...`a '"\\$|;#\n<>“^`, 'C:\\'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      expect(splitLines(joinWords(words))).toMatchObject([{ words, needsShell: false }]);
    }),
    SEEDED,
  );
});

test('any rows give servers or a clear error', () => {
  const unit = fc.constantFrom(...`,,,;\t"'\n\r =:@{[é`, 'npx', 'a', '1.2', TICKETS, 'oci:', 'git:', 'command:', '"]');
  const headings = fc.shuffledSubarray('Name URL Package Command Target Repo Version Args Env Headers'.split(' '));
  fc.assert(
    fc.property(headings, fc.string({ unit, maxLength: 40, size: 'max' }), (names, rows) => {
      try {
        expect(read(names.join(), rows).servers).not.toEqual([]);
      } catch (error) {
        if (!isAppError(error)) throw error;
      }
    }),
    SEEDED,
  );
});
