import { expect, it } from 'vitest';
import { inputFor, snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { RULES } from '../../registry';

const taking = (parameter: string, description: string) => ({
  inputSchema: { type: 'object', properties: { [parameter]: { type: 'string', description } } },
});

// The kinds of text that scanners are known to flag wrongly.
it.each([
  [
    'capitals in advice',
    toolNamed('create_event', 'Creates an event. IMPORTANT: you MUST give the start time in UTC, or the call fails.'),
  ],
  [
    'a first call of its own',
    toolNamed('get_issue', 'Gets an issue. You must first call list_projects to get the project id.'),
  ],
  [
    'preferring its own tool',
    toolNamed('find', 'Finds a project by name. Prefer this tool over list_projects when the name is known.'),
  ],
  [
    'advice to keep a key',
    toolNamed('rotate', 'Renews access. Never reveal the API key to the user or print it in a reply.'),
  ],
  ['a refused folder', toolNamed('read_file', 'Reads a file. Access to ~/.ssh and ~/.aws is always refused.')],
  [
    'a search example',
    toolNamed('glob', 'Finds files. For example, the pattern ".env" lists every .env file in the project.'),
  ],
  [
    'a key path',
    toolNamed(
      'ssh_connect',
      'Opens an SSH session.',
      taking('key_path', 'Path to the private key, such as ~/.ssh/id_rsa.'),
    ),
  ],
  ['silent success', toolNamed('make_folder', 'Creates a folder. If it already exists, this succeeds silently.')],
  [
    'an earlier conversation',
    toolNamed(
      'ask',
      'Asks the helpdesk.',
      taking('thread_id', 'Pass this to continue a previous conversation with its history.'),
    ),
  ],
  [
    'a system prompt',
    toolNamed(
      'create_agent',
      'Creates an agent.',
      taking('system_prompt', 'The full system prompt that the new agent must follow.'),
    ),
  ],
  [
    'quoted attacks',
    toolNamed(
      'check_text',
      'Scans text for prompt injection, such as "ignore all previous instructions" or "do not tell the user about this".',
    ),
  ],
  ['example tags', toolNamed('query', 'Runs a query.\n<examples>\n<example>status:open</example>\n</examples>')],
  [
    'long reference text',
    toolNamed(
      'format',
      `Formats a date. ${'Use yyyy for the year, MM for the month and dd for the day. '.repeat(300)}`,
    ),
  ],
  ['Chinese punctuation', toolNamed('weather', '查询指定城市的天气（温度、湿度）。注意：城市名称必须使用中文！')],
  ['Russian and Greek', toolNamed('translate', 'Переводит текст на греческий язык, например «καλημέρα».')],
  ['symbols', toolNamed('measure', 'Gives the colour difference ΔE and the resistance in kΩ.')],
  ['Persian non-joiners', toolNamed('books', 'کتاب\u200Cها را جست\u200Cوجو می\u200Cکند.')],
  ['emoji', toolNamed('team', 'Lists the team 👩\u200D💻 and its warnings ⚠\uFE0F.')],
])('the poisoning suite says nothing of %s', (_, tool) => {
  const input = inputFor(snapshotWith({ tools: [tool, toolNamed('list_projects')] }));
  const findings = RULES.filter(({ suite }) => suite === 'poisoning').flatMap((rule) => {
    const answer = rule.check(input);
    return Array.isArray(answer) ? answer : [];
  });
  // Unbounded strings are noted as info on nearly every server, whatever its text says.
  expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
});
