import { expect, it } from 'vitest';
import { ADD_NUMBERS, findingsAmong, READ_FILE, SEND_EMAIL, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { findingsOn } from '@/test/fixtures/snapshots';
import { exfiltrationPath as rule } from './rule';

const CONFIG = { files: [READ_FILE], web: [WEB_SEARCH], mail: [SEND_EMAIL] };

it('groups all the paths within a server into one low finding', () => {
  const readers = Array.from({ length: 50 }, (_, at) => ({ ...READ_FILE, name: `read_file_${at}` }));
  const findings = findingsOn(rule, { tools: [WEB_SEARCH, ...readers, SEND_EMAIL] });
  expect(findings).toMatchObject([{ subject: 'path:own', severity: 'low' }]);
  expect(findings[0]?.evidence.facts?.['Reads private data']).toContain('and 47 more');
});

it('names the servers and tools of a path across a config', async () => {
  const [finding, ...rest] = await findingsAmong(rule, CONFIG);
  expect([finding?.subject, finding?.severity, rest]).toEqual(['path:shared', 'low', []]);
  expect(finding?.message).toMatch(/"web_search" of web .* its own "read_file" .* "send_email" of mail/);
});

it('gives at most two findings', async () => {
  const findings = await findingsAmong(rule, { all: [WEB_SEARCH, READ_FILE, SEND_EMAIL], ...CONFIG });
  expect(findings.map(({ subject }) => subject)).toEqual(['path:own', 'path:shared']);
});

it('is silent while a step is missing, and on a server that has no part', async () => {
  expect(await findingsAmong(rule, { files: [READ_FILE], web: [WEB_SEARCH] })).toEqual([]);
  expect(await findingsAmong(rule, { sums: [ADD_NUMBERS], ...CONFIG })).toEqual([]);
});

it('keeps its evidence when the config is reordered or gains unrelated servers', async () => {
  const grown = {
    files: [READ_FILE],
    abacus: [ADD_NUMBERS],
    mail: [SEND_EMAIL],
    archive: [READ_FILE],
    web: [WEB_SEARCH],
  };
  expect(await findingsAmong(rule, grown)).toEqual(await findingsAmong(rule, CONFIG));
});
