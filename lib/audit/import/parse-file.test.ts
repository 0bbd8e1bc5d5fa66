import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { stringify as toYaml } from 'yaml';
import { isAppError } from '@/lib/platform/errors';
import { GITHUB_TOKEN, readEntry, readJson, readText, shownIn, targetsOf } from '@/test/import/samples';
import { IMPORT_LIMITS } from './limits';
import { parseFile } from './parse-file';
import { importPreviewSchema, previewOf } from './preview';

const URL = 'https://notes.example.test/mcp';
const NOTES = { command: 'npx', args: ['-y', 'notes-mcp@1.2.0'] };
const notes = JSON.stringify(NOTES);

describe('clients', () => {
  it.each([
    ['Claude Desktop', `{"mcpServers": {"notes": ${notes}}}`],
    ['Claude Code', `{"projects": {"/work/a": {"mcpServers": {"notes": ${notes}}}}}`],
    ['VS Code', `{"inputs": [], "servers": {"notes": ${notes}}}`],
    ['VS Code settings', `{"mcp": {"servers": {"notes": ${notes}}}}`],
    ['a dev container', `{"customizations": {"vscode": {"mcp": {"servers": {"notes": ${notes}}}}}}`],
    ['Zed', `// settings\n{"context_servers": {"notes": ${notes}}}`],
    ['older Zed', '{"context_servers": {"notes": {"command": {"path": "npx", "args": ["notes-mcp@1.2.0"]}}}}'],
    ['Gemini CLI', `{"mcp": {"allowed": ["notes"]}, "tools": {"sandbox": true}, "mcpServers": {"notes": ${notes}}}`],
    ['Codex', '[mcp_servers.notes]\ncommand = "npx"\nargs = ["notes-mcp@1.2.0"]'],
    ['Continue', 'name: mine\nmcpServers:\n  - name: notes\n    command: npx\n    args: [notes-mcp@1.2.0]'],
    ['Goose', 'extensions:\n  developer: {type: builtin}\n  notes: {type: stdio, cmd: npx, args: [notes-mcp@1.2.0]}'],
    ['opencode', '{"mcp": {"notes": {"type": "local", "command": ["npx", "notes-mcp@1.2.0"]}}}'],
    ['TOML from a web page', '[mcp_servers.notes]\ncommand\u00a0=\u00a0"npx notes-mcp@1.2.0"'],
    ['YAML from a web page', 'mcpServers:\n\u00a0\u00a0notes:\n\u00a0\u00a0\u00a0command:\u00a0npx notes-mcp@1.2.0'],
    ['a bare map', `{"notes": ${notes}}`],
  ])('reads %s, whatever the extension', (_, text) => {
    for (const filename of ['a.json', 'a.toml', 'a.yaml', 'a']) {
      const result = readText(text, filename);
      expect([targetsOf(result), result.problems]).toEqual([{ notes: 'npm:notes-mcp@1.2.0' }, []]);
    }
  });

  it.each([
    ...['streamable_http', 'streamableHttp', 'streamable-http', 'http'].map((type) => ({ type, url: URL })),
    { httpUrl: URL },
    { type: 'http', serverUrl: URL },
    { type: 'streamable_http', uri: URL },
    { transport: { type: 'streamable-http', url: URL } },
  ])('reads %j as the one transport', (entry) => {
    expect(readEntry(entry).settings.source).toEqual({ type: 'remote', url: URL, transport: 'streamable-http' });
  });

  it('keeps SSE, and leaves an unstated transport to be negotiated', () => {
    expect(readEntry({ type: 'sse', url: URL }).settings.source).toMatchObject({ transport: 'sse' });
    expect(readEntry({ serverUrl: URL }).settings.source).toMatchObject({ url: URL, transport: 'auto' });
  });

  it('reads the names that Codex and Goose list apart from values', () => {
    const codex = {
      url: URL,
      bearer_token_env_var: 'T',
      http_headers: { Region: 'eu' },
      env_http_headers: { Key: 'K' },
    };
    expect(readEntry(codex)).toMatchObject({
      settings: { headerNames: ['Authorization', 'Key', 'Region'] },
      credentials: { headers: { Region: 'eu' } },
      exposedSecrets: [],
    });
    expect(readEntry({ cmd: 'srv', env_keys: ['A'], envs: { PORT: 80 } })).toMatchObject({
      settings: { envNames: ['A', 'PORT'] },
      credentials: { env: { PORT: '80' } },
    });
  });

  it('keeps YAML numbers as written', () => {
    const [server] = readText('mcpServers:\n  a: {command: srv, args: [1.10, 007, 8]}').servers;
    expect(server!.settings.source).toMatchObject({ args: ['1.10', '007', '8'] });
  });

  it('imports a disabled entry with a warning', () => {
    expect(readEntry({ ...NOTES, disabled: true }).warnings).toEqual([expect.stringContaining('disabled')]);
    expect(readEntry({ ...NOTES, enabled: false }).warnings).toEqual([expect.stringContaining('disabled')]);
    expect(readEntry({ ...NOTES, enabled: true }).warnings).toEqual([]);
  });

  it('tells apart one name in several projects', () => {
    const project = { mcpServers: { notes: NOTES } };
    const result = readJson({ ...project, projects: { '/a/shop': project, 'C:\\b\\shop': project } });
    expect(result.servers.map(({ name }) => name)).toEqual(['notes', 'notes (shop)', 'notes (2)']);
  });

  it('says when a repeated key hides an entry', () => {
    const result = readText(`{"mcpServers": {}, "mcpServers": {"a": {"url": "${URL}"}, "a": ${notes}}}`);
    expect(result.servers[0]!.warnings[0]).toContain('more than once');
    expect(result.problems).toEqual([{ entry: 'mcpServers', message: expect.stringContaining('more than once') }]);
  });

  it.each([
    '{"__proto__": {"polluted": 1}, "mcpServers": {"__proto__": {"command": "a", "env": {"__proto__": "b"}}}}',
    'mcpServers:\n  __proto__: {command: a, env: {__proto__: b}}',
    '[mcp_servers.__proto__]\ncommand = "a"\nenv = { __proto__ = "b" }',
  ])('treats __proto__ as any other key: %s', (text) => {
    const [server] = readText(text).servers;
    expect([server!.name, Object.entries(server!.credentials.env)]).toEqual(['__proto__', [['__proto__', 'b']]]);
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
});

describe('bad entries', () => {
  it.each([
    [{ args: ['x'] }, 'no command and no address'],
    ['npx notes', 'must be an object'],
    [{ command: 'a', args: [{}] }, '"args" must be a list'],
    [{ command: 'a', env: { A: {} } }, '"env" must map'],
    [{ command: 'a "b' }, 'never closed'],
    [{ command: 'a', args: ['\0'] }, 'NUL'],
    [{ command: 'a', args: ['b'.repeat(5000)] }, 'does not fit'],
    [{ command: 'ｎｐｘ', args: ['notes'] }, 'look-alike letters'],
    [{ command: 'npx.', args: ['notes'] }, 'stray mark'],
    [{ command: 'a', env: { A: 'a='.repeat(20_000) } }, 'too many settings'],
    [{ url: 'wss://example.test' }, 'WebSocket'],
    [{ type: 'ws', url: URL }, 'WebSocket'],
    [{ url: 'unix:///run/a.sock' }, 'Unix socket'],
    [{ url: 'pipe:///pipe/a' }, 'named pipe'],
    [{ url: 'example.test/mcp' }, 'must start with https://'],
    [{ url: '${BASE}/mcp' }, 'depends on a variable'],
    [{ url: URL, headers: { A: 'b\nC: d' } }, 'control character'],
    [{ source: 'extension', settings: {} }, 'editor extension'],
  ])('imports the rest and names bad entry %# with its cause', (bad, cause) => {
    const result = readJson({ mcpServers: { bad, notes: NOTES } });
    expect(Object.keys(targetsOf(result))).toEqual(['notes']);
    expect(result.problems).toEqual([{ entry: 'bad', message: expect.stringContaining(cause) }]);
  });

  it('is an error when every entry is bad', () => {
    expect(() => readJson({ mcpServers: { bad: {} } })).toThrow(/No server could be read. bad: It has no command/);
  });

  it.each([
    '',
    '{}',
    '[]',
    'null',
    'some words',
    '{"mcpServers": {}}',
    '{"name": "a", "bugs": {"url": "https://a.test"}}',
  ])('says which keys it looked for in %j', (text) =>
    expect(() => readText(text)).toThrow(/No servers were found.*mcpServers.*context_servers.*tools/),
  );

  it.each([
    [`{\n  "a": "${GITHUB_TOKEN}" "b": 1}`, /JSON is not valid at line 2, column 51: a comma/],
    [`a = 1\nb = ${GITHUB_TOKEN}`, /TOML is not valid at line 2, column \d+/],
    [`a: 1\nb: ${GITHUB_TOKEN}: c`, /YAML is not valid at line 2, column \d+/],
    [`a: 1\nb: *${GITHUB_TOKEN}`, /YAML is not valid at line 2, column 4/],
    ['{"a": "C:\\Users"}', /backslash must be doubled/],
    ['PK\x03\x04\0\0archive', /not text/],
  ])('places syntax error %# without quoting it', (text, message) => {
    expect(() => readText(text)).toThrow(message);
    expect(() => readText(text)).not.toThrow(GITHUB_TOKEN);
  });
});

describe('files as people save them', () => {
  const clean = JSON.stringify({ mcpServers: { café: NOTES } }, null, 2);
  const utf16 = (text: string) => Buffer.from(text, 'utf16le');

  it.each([
    ['comments', Buffer.from(`/* mine */\n${clean.replace('{\n', '{ // https://example.test\n')}`)],
    ['trailing commas', Buffer.from(clean.replace(/(["\]}])\n/g, '$1,\n'))],
    ['a byte-order mark', Buffer.from(`\ufeff${clean}`)],
    ['CRLF', Buffer.from(clean.replaceAll('\n', '\r\n'))],
    ['UTF-16', utf16(`\ufeff${clean}`)],
    ['UTF-16 without a mark', utf16(clean)],
    ['big-endian UTF-16', utf16(`\ufeff${clean}`).swap16()],
    ['a Windows code page', Buffer.from(clean, 'latin1')],
    ['no-break spaces', Buffer.from(clean.replaceAll('  ', '\u00a0\u00a0'))],
    ['a Markdown fence', Buffer.from(`\`\`\`json\n${clean}\n\`\`\``)],
  ])('reads one with %s like a clean one', (_, bytes) => {
    expect(parseFile(bytes, 'config.json')).toEqual(readText(clean));
  });
});

describe('limits', () => {
  const laughs = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(',')}]`);
  const servers = Object.fromEntries(Array.from({ length: IMPORT_LIMITS.servers + 1 }, (_, n) => [n, NOTES]));

  it.each([
    ['size', ' '.repeat(IMPORT_LIMITS.bytes + 1), '10 MB'],
    ['JSON nesting', '['.repeat(1e6), 'nested'],
    ['YAML nesting', `a: ${'['.repeat(1e6)}`, 'nested'],
    ['TOML nesting', `a = ${'['.repeat(1e6)}`, 'nested'],
    ['dotted keys', `${'a.'.repeat(5000)}b = 1`, 'nested'],
    ['a circular alias', 'a: &a [*a]', 'nested'],
    ['aliases', `a0: &a0 [x]\n${laughs.join('\n')}`, 'aliases'],
    ['servers', JSON.stringify({ servers }), '1,000 servers'],
    ['tools', JSON.stringify({ tools: Array(20_001).fill({}) }), '20,000 entries'],
  ])('refuses input past the limit on %s', (_, text, message) => {
    expect(() => readText(text)).toThrow(
      expect.objectContaining({ code: 'too-large', message: expect.stringContaining(message) }),
    );
  });
});

describe('properties', () => {
  const options = { seed: 7, numRuns: 100 };

  it('reads one config alike as JSON, TOML and YAML', () => {
    const entry = fc.record({ command: fc.constant('srv'), args: fc.array(fc.string()) }, { noNullPrototype: true });
    const section = fc.dictionary(fc.stringMatching(/^[a-z][a-z -]{0,8}$/), entry, {
      minKeys: 1,
      noNullPrototype: true,
    });
    fc.assert(
      fc.property(section, (mcpServers) => {
        const expected = readJson({ mcpServers });
        expect(readText(toToml({ mcpServers }))).toEqual(expected);
        expect(readText(toYaml({ mcpServers }))).toEqual(expected);
      }),
      options,
    );
  });

  it('makes every entry a server with its own name, or a problem', () => {
    const key = fc.constantFrom('command', 'args', 'env', 'url', 'headers', 'type', 'transport', 'cwd', 'oauth');
    const entry = fc.dictionary(key, fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('npx', 'docker', URL)));
    fc.assert(
      fc.property(fc.dictionary(fc.string({ maxLength: 2 }), entry), (entries) => {
        const mcpServers = { ...entries, notes: NOTES };
        const result = readJson({ mcpServers });
        const names = new Set(importPreviewSchema.parse(previewOf(result)).servers.map(({ name }) => name));
        expect(names.size + result.problems.length).toBe(Object.keys(mcpServers).length);
      }),
      options,
    );
  });

  it('answers a damaged file with a result or a clear error, never with its secret', () => {
    const config = { mcpServers: { a: { ...NOTES, env: { API_KEY: GITHUB_TOKEN } } } };
    const text = fc.constantFrom(JSON.stringify(config), toToml(config), toYaml(config));
    fc.assert(
      fc.property(text, fc.nat(130), fc.nat(3), fc.string({ maxLength: 3 }), (whole, at, length, added) => {
        let shown;
        try {
          shown = shownIn(readText(whole.slice(0, at) + added + whole.slice(at + length)));
        } catch (error) {
          if (!isAppError(error)) throw error;
          shown = error.message;
        }
        expect(shown).not.toContain(GITHUB_TOKEN);
      }),
      { ...options, numRuns: 500 },
    );
  });
});
