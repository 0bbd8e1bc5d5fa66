import fc from 'fast-check';
import { expect, it } from 'vitest';
import { READ_FILE, SEND_EMAIL, toolTaking } from '@/test/fixtures/neighbours';
import { classifyTool } from './classify-tool';
import { classifyTools } from './classify-tools';

const capabilitiesOf = (tool: unknown) =>
  classifyTool(tool)
    .map(({ capability }) => capability.split('-')[0])
    .join(' ');

it.each([
  ['fetch', 'Fetches a URL and returns it as markdown.', ['url'], 'untrusted sends'],
  ['web_search', 'Searches the web.', ['query'], 'untrusted'],
  ['read_inbox', 'Returns the latest emails.', [], 'untrusted private'],
  ['get_issue', 'Gets one issue with its comments.', ['id'], 'untrusted private'],
  ['read_file', 'Reads a file.', ['path'], 'private'],
  ['get_secret', 'Returns a stored value.', ['name'], 'private'],
  ['crm_list_customers', '', [], 'private'],
  ['run_select', 'Runs a read-only SQL query.', ['sql'], 'private'],
  ['execute_sql', 'Executes a SQL statement.', ['sql'], 'private irreversible executes'],
  ['send_email', 'Sends an email.', ['to'], 'sends irreversible'],
  ['chat_post_message', 'Posts a message to a channel.', ['text'], 'sends'],
  ['create_issue', 'Creates an issue in a repository.', ['title'], 'sends'],
  ['http_post', 'Makes an HTTP POST request.', ['url', 'body'], 'sends'],
  ['deleteBranch', 'Deletes a branch.', ['name'], 'irreversible'],
  ['run_command', 'Runs a shell command.', ['command'], 'private sends irreversible executes'],
  ['run_code', 'Runs Python code in a sandbox.', ['code'], 'executes'],
  ['get_forecast', 'Gets the weather forecast.', ['city'], ''],
  ['get_current_time', 'Gets the current time.', ['timezone'], ''],
  ['area_tool', 'Calculate the area of a shape. Returns square metres.', ['shape'], ''],
  ['total_tool', 'Calculate the total of an invoice. Returns the sum.', ['id'], 'private'],
  ['overlap_tool', 'Find the overlap of two polygons.', ['first', 'second'], ''],
  ['add', 'Adds two numbers.', ['a', 'b'], ''],
  ['get_post', 'Gets one draft. It never sends or deletes anything.', ['id'], 'private'],
])('classifies %s', (name, description, parameters, expected) => {
  expect(capabilitiesOf(toolTaking(name, description, ...parameters))).toBe(expected);
});

it('gives the reason', () => {
  expect(classifyTool(READ_FILE)).toEqual([{ capability: 'private-data', reason: 'Its name says "file".' }]);
});

it('lets annotations add risk and never remove it', () => {
  const reassuring = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
  expect(classifyTool({ ...SEND_EMAIL, annotations: reassuring })).toEqual(classifyTool(SEND_EMAIL));
  const alarming = { destructiveHint: true, openWorldHint: true };
  expect(capabilitiesOf({ ...READ_FILE, annotations: alarming })).toBe('untrusted private irreversible');
});

it('pools tools of one name in any order, and puts a correction in their place', () => {
  const tools = [READ_FILE, toolTaking('read_file', 'Deletes a record.')];
  expect(classifyTools({ tools })).toEqual(classifyTools({ tools: tools.toReversed() }));
  expect(classifyTools({ tools })[0]?.capabilities).toHaveLength(2);
  expect(classifyTools({ tools }, [{ tool: 'read_file', capabilities: [] }])).toEqual([
    { tool: 'read_file', capabilities: [] },
  ]);
});

it('takes any JSON for a tool', () => {
  const tool = fc.record({ name: fc.jsonValue(), description: fc.jsonValue(), inputSchema: fc.jsonValue() });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), tool), (entry) => classifyTools({ tools: [entry] }).length === 1),
    { seed: 1 },
  );
});
