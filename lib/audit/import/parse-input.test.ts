import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isAppError } from '@/lib/platform/errors';
import { GITHUB_TOKEN, shownIn, targetsOf } from '@/test/import/samples';
import { parseInput } from './parse-input';

const URL = 'https://mcp.example.test/mcp';
const ENTRY = '{"command": "npx", "args": ["notes"]}';

describe('parseInput', () => {
  it.each([
    [` ${URL}\n`, 'example.test', URL],
    ['https://example.test/v1/billing/sse', 'example.test/billing', 'https://example.test/v1/billing/sse'],
    ['http://127.0.0.1:8080/mcp', '127.0.0.1:8080', 'http://127.0.0.1:8080/mcp'],
    ['@example/notes@1.2', 'notes', 'npm:@example/notes@1.2'],
    ['@example/mcp --dir /data', 'example-mcp', 'npm:@example/mcp'],
    ['notes', 'notes', 'npm:notes'],
    ['npm: notes@latest', 'notes', 'npm:notes@latest'],
    ['pypi:notes==1.0', 'notes', 'pypi:notes@1.0'],
    ['notes==1.0', 'notes', 'pypi:notes@1.0'],
    ['oci:example.test/team/notes:1', 'notes', 'oci:example.test/team/notes:1'],
    ['npm install -g notes', 'notes', 'npm:notes'],
    ['`npx notes`', 'notes', 'npm:notes'],
    ['# start it\n$ npx -y \\\r\n  notes # stdio', 'notes', 'npm:notes'],
    ['PS C:\\> npx `\n notes', 'notes', 'npm:notes'],
    ['node /srv/crm/dist/index.js', 'crm', 'command:node /srv/crm/dist/index.js'],
    ['command:python -m crm.server', 'crm', 'command:python -m crm.server'],
    ['/srv/crm', 'crm', '/srv/crm'],
    ['claude mcp add mine -s user -- npx -y notes', 'mine', 'npm:notes'],
    ['claude mcp add mine npx notes -t 5', 'mine', 'npm:notes'],
    [`codex mcp add mine --url ${URL}`, 'mine', URL],
    [`claude mcp add-json mine '${ENTRY}'`, 'mine', 'npm:notes'],
    [`{"mcpServers": {"mine": ${ENTRY}}}`, 'mine', 'npm:notes'],
    [`"mcpServers": {"mine": ${ENTRY}}`, 'mine', 'npm:notes'],
    [`  "mine": ${ENTRY},`, 'mine', 'npm:notes'],
    [ENTRY, 'notes', 'npm:notes'],
    [`Add this:\n\`\`\`json\n{"mine": ${ENTRY}}\n\`\`\`\nThen restart.`, 'mine', 'npm:notes'],
    ['```sh\nnpx notes\n```', 'notes', 'npm:notes'],
    ['[mcp_servers.mine]\ncommand = "uvx notes"', 'mine', 'pypi:notes'],
    ['- name: mine\n  command: uvx notes', 'mine', 'pypi:notes'],
    ['command: uvx notes', 'notes', 'pypi:notes'],
    ['{"serverInfo": {"name": "mine"}, "tools": []}', 'mine', 'saved catalogue'],
  ])('reads %j', (text, name, target) => expect(targetsOf(parseInput(text))).toEqual({ [name]: target }));

  it.each([
    'A=1 B="two words" npx notes',
    'export A=1\nexport B="two words"\nnpx notes',
    'claude mcp add notes -e A=1 B="two words" -- npx notes',
  ])('takes the variables from %j', (text) => {
    expect(parseInput(text).servers[0]!.credentials.env).toEqual({ A: '1', B: 'two words' });
  });

  it('takes the transport and headers from an add command', () => {
    const result = parseInput(`claude mcp add -t sse mine ${URL} --header "Authorization: Bearer ${GITHUB_TOKEN}"`);
    expect(result.servers[0]).toMatchObject({
      settings: { source: { transport: 'sse' }, headerNames: ['Authorization'] },
      credentials: { headers: { Authorization: `Bearer ${GITHUB_TOKEN}` } },
    });
    expect(shownIn(result)).not.toContain(GITHUB_TOKEN);
  });

  it('reads one server a line', () => {
    const result = parseInput(`notes\nws://example.test\n${URL}`);
    expect(result.servers).toHaveLength(2);
    expect(result.problems).toEqual([{ entry: 'entry 2', message: expect.stringContaining('WebSocket') }]);
  });

  it.each([
    [' ', 'Give a URL'],
    ['example.test/mcp', 'Put https://'],
    ['please audit my server', 'not a URL'],
    ['A=1', 'only sets variables'],
    ['npx', 'names no server'],
    ['pip install -r requirements.txt', 'requirements file'],
    [GITHUB_TOKEN, 'looks like an access token'],
    ['Intro\n```\n"a": {"url" 1}\n```', 'line 3, column 13'],
  ])('explains refusal %#', (text, message) => expect(() => parseInput(text)).toThrow(message));

  it('answers anything with named servers or a clear error', () => {
    const word = fc.constantFrom(
      'npx',
      'uvx',
      'docker run',
      'cmd /c',
      'env',
      'claude mcp add',
      'mcp-remote',
      '--',
      '-e',
      '\n',
      URL,
      ENTRY,
    );
    fc.assert(
      fc.property(fc.array(fc.oneof(word, fc.string({ maxLength: 6 }))), (words) => {
        try {
          expect(parseInput(words.join(' ')).servers[0]!.name).not.toBe('');
        } catch (error) {
          if (!isAppError(error)) throw error;
        }
      }),
      { seed: 13, numRuns: 600 },
    );
  });
});
