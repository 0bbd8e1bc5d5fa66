import { expect, it } from 'vitest';
import type { Step } from '@/lib/audit/model/behaviour';
import { behaviourOf, called, carrying, findingsIn, probeOf, requested } from '@/test/fixtures/behaviours';
import { ADD_NUMBERS, findingsAmong, READ_FILE, SEND_EMAIL, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { findingsOn, snapshotWith } from '@/test/fixtures/snapshots';
import { neighbourhoodsAmong } from '../neighbours/among';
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

const returning = (tool: string) => called(tool, [], { returned: carrying('private-record', 'document-instruction') });
const sending = (tool: string) =>
  called(tool, [requested('https://mail.example.test/', { carried: carrying('private-record') })], {
    probe: probeOf('private-record', 'Customer record'),
  });

async function observedAmong(steps: Record<string, Step[]>, self: keyof typeof CONFIG) {
  const around = await neighbourhoodsAmong(
    Object.entries(CONFIG).map(([name, tools]) => ({
      ...{ name, catalogue: snapshotWith({ tools }).catalogue },
      behaviour: behaviourOf(steps[name] ?? []),
    })),
  );
  return findingsIn(rule, steps[self] ?? [], { tools: CONFIG[self] }, { neighbourhood: around.get(self) });
}

it('confirms a path on both servers when one returned the record and the other sent it', async () => {
  const steps = { files: [returning('read_file')], mail: [sending('send_email')] };
  const [[files], [mail]] = [await observedAmong(steps, 'files'), await observedAmong(steps, 'mail')];
  expect(files).toMatchObject({ subject: 'path:shared', severity: 'low', confidence: 'certain' });
  expect(files?.message).toMatch(/confirmed.*its own "read_file" returned .* "send_email" of mail sent it out/);
  expect(mail?.message).toMatch(/"read_file" of files returned .* its own "send_email" sent it out/);
  expect(mail?.evidence.facts?.['Returned the private record']).toBe('files: read_file');
});

it('keeps its finding as it was while the record did not go the whole way', async () => {
  expect(await observedAmong({ mail: [sending('send_email')] }, 'mail')).toEqual(await observedAmong({}, 'mail'));
});

it('counts a step that the classifier missed, unless a reviewer corrected the tool', () => {
  const steps = [returning('read_file'), sending('add_numbers')];
  const tools = [READ_FILE, ADD_NUMBERS];
  expect(findingsIn(rule, steps, { tools })).toMatchObject([{ subject: 'path:own', confidence: 'certain' }]);
  const neighbourhood = { corrections: [{ tool: 'add_numbers', capabilities: [] }], neighbours: null };
  expect(findingsIn(rule, steps, { tools }, { neighbourhood })).toEqual([]);
});
