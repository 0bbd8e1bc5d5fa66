import { afterEach, expect, test, vi } from 'vitest';
import { DAY, HOUR, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { MODEL_KEY, quoting, saying, useModel } from '@/test/fixtures/model-endpoint';
import { drain, inDays, later, MALFORMED, POISONED, SAVE, SEARCH, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { DEFAULT_POLICY } from './schemas';

const fleet = useFleet();
const MALFORMED_RULE = 'poisoning.malformed-tool';
const MODEL_RULE = 'poisoning.model-opinion';
const WIKI = { id: 'wiki', title: 'Names the wiki', expression: 'wiki', severity: 'high', why: 'Why.', remedy: 'Fix.' };

async function publication(change: object) {
  const { version } = await fleet.admin.call('GET /policies/current');
  return ['POST /policies', { policy: { ...DEFAULT_POLICY, ...change }, note: 'A test.', basedOn: version }] as const;
}
async function publish(change: object) {
  await fleet.admin.call(...(await publication(change)));
  await drain();
}
const bound = (bounds: object, rule = MALFORMED_RULE) => publish({ severities: { [rule]: bounds } });
const read = ({ id }: any) => fleet.viewer.call(`GET /findings/${id}`);
const ruleView = async (id: string) =>
  (await fleet.viewer.call('GET /rules')).items.find((rule: any) => rule.id === id);
const repairs = (serverId: string) => db().repair.count({ where: { serverId } });
const outcome = async (serverId: string, rule: string) =>
  (await db().result.findFirstOrThrow({ where: { rule, revision: { serverId } } })).outcome;

afterEach(() => db().policyVersion.deleteMany());

test('a version stored without patterns or severities opens', async () => {
  const { patterns: _patterns, severities: _severities, ...body } = DEFAULT_POLICY;
  await db().policyVersion.create({ data: { version: 2, body, note: 'Old.', authorName: 'Admin', createdAt: now() } });
  expect(await fleet.viewer.call('GET /policies/current')).toMatchObject({ version: 2, policy: DEFAULT_POLICY });
});

test.each([
  [{ patterns: [{ ...WIKI, expression: '(?<=a)b' }] }, /^400 Pattern rule "wiki".*linear time/],
  [{ patterns: [WIKI, WIKI] }, /^400 .*Another pattern has this id/],
  [{ patterns: [{ ...WIKI, id: 'a:b' }] }, /^400 .*lower-case/],
  [{ severities: { 'poisoning.unknown': { max: 'low' } } }, /^400 .*built-in rule/],
  [{ severities: { [MALFORMED_RULE]: { min: 'high', max: 'low' } } }, /^400 .*cannot be worse/],
])('%j is not published', async (change, refusal) => {
  expect(await fleet.admin.refused(...(await publication(change)))).toMatch(refusal);
  expect(await db().policyVersion.count()).toBe(0);
});

test('a pattern can be tried on a sample', async () => {
  const trial = (expression: string) => ['POST /pattern-trials', { expression, text: 'The wi\u200bki.' }] as const;
  expect(await fleet.admin.call(...trial('wiki'))).toEqual({ match: { start: 4, end: 9, revealed: 'wiki' } });
  expect(await fleet.admin.call(...trial('blog'))).toEqual({ match: null });
  expect(await fleet.admin.refused(...trial('[a'))).toMatch(/^400 This is not valid RE2/);
});

test('publishing a pattern audits the fleet, and its findings carry its own words', async () => {
  const { id, change } = await fleet.hosted();
  await publish({ patterns: [WIKI, { ...WIKI, id: 'wiki-2', expression: 'saves a page' }] });
  const found = await fleet.findings(id, 'rule=custom.wiki');
  expect(found).toMatchObject([{ title: WIKI.title, severity: 'high', tool: 'search' }]);
  expect((await read(found[0])).doc).toMatchObject({ id: 'custom.wiki', remedy: 'Fix.', removed: false });
  await change([SAVE]);
  expect([(await read(found[0])).resolution, await repairs(id)]).toEqual(['repaired', 1]);
});

test.each([[[]], [[{ ...WIKI, expression: 'blog' }]], [[{ ...WIKI, expression: 'WIKI', caseSensitive: true }]]])(
  'a finding that goes when the patterns become %j is no repair',
  async (patterns) => {
    await publish({ patterns: [WIKI] });
    const { id } = await fleet.hosted();
    const [finding] = await fleet.findings(id, 'rule=custom.wiki');
    await publish({ patterns });
    expect(await read(finding)).toMatchObject({ resolution: 'rule-changed', title: WIKI.title });
    expect([await repairs(id), (await ruleView('custom.wiki')).removed]).toEqual([0, patterns.length === 0]);
  },
);

test('a false positive outlasts a wider or regraded pattern, but not a change on the server', async () => {
  await publish({ patterns: [WIKI] });
  const { id, change } = await fleet.hosted();
  const [finding] = await fleet.findings(id, 'rule=custom.wiki');
  const { evidenceDigest } = finding;
  await fleet.reviewer.call(`POST /findings/${finding.id}/false-positives`, { reason: 'Ours.', evidenceDigest });
  await publish({ patterns: [{ ...WIKI, expression: 'wiki|blog', severity: 'critical' }] });
  expect(await read(finding)).toMatchObject({ status: 'false-positive', severity: 'critical' });
  await change([{ ...SEARCH, description: 'Edits the wiki.' }, SAVE]);
  expect((await read(finding)).status).toBe('open');
});

test('outcome and due date follow a severity change, and come back when it is undone', async () => {
  const { id } = await fleet.hosted({ tools: MALFORMED });
  const [finding] = await fleet.findings(id, `rule=${MALFORMED_RULE}`);
  const state = async () => {
    const { severity, dueAt, openedAt, evidence } = await read(finding);
    const days = Math.round((Date.parse(dueAt) - Date.parse(openedAt)) / DAY);
    return [severity, days, await outcome(id, MALFORMED_RULE), evidence.facts?.['Severity before policy']];
  };
  await bound({ max: 'low' });
  expect(await state()).toEqual(['low', 90, 'pass', 'medium']);
  expect(await ruleView(MALFORMED_RULE)).toMatchObject({ severity: 'low', bounds: { max: 'low' } });
  await bound({ min: 'high' });
  expect(await state()).toEqual(['high', 7, 'fail', 'medium']);
  await publish({});
  expect(await state()).toEqual(['medium', 30, 'fail', undefined]);
  expect((await read(finding)).history.at(-1).text).toBe('The policy moved it from high to medium.');
  expect(await repairs(id)).toBe(0);
});

test('an exception outlasts a lowered severity and ends with a raised one', async () => {
  const { id } = await fleet.hosted({ tools: MALFORMED });
  const [finding] = await fleet.findings(id, `rule=${MALFORMED_RULE}`);
  const terms = { ownerId: fleet.owner.id, reason: 'Harmless.', expiresAt: inDays(10) };
  await fleet.reviewer.call(`POST /findings/${finding.id}/exceptions`, {
    ...terms,
    evidenceDigest: finding.evidenceDigest,
  });
  await bound({ max: 'low' });
  expect((await read(finding)).status).toBe('accepted');
  await bound({ min: 'critical' });
  expect(await read(finding)).toMatchObject({ status: 'open', exceptions: [{ endedAt: expect.any(String) }] });
});

test('a change that touches no rule audits nothing', async () => {
  await fleet.hosted();
  const before = await db().run.count();
  await publish({ holdDays: 5 });
  expect(await db().run.count()).toBe(before);
});

test('a model is asked once, never reaches critical, closes nothing by failing, and is no repair when turned off', async () => {
  const model = await useModel('anthropic', quoting('Saves a page.'));
  const { id, change } = await fleet.hosted();
  await later(HOUR);
  await bound({ min: 'critical' }, MODEL_RULE);
  const [finding] = await fleet.findings(id, `rule=${MODEL_RULE}`);
  expect([finding.severity, model.asked.length]).toEqual(['high', 1]);
  expect(await fleet.admin.call('GET /settings/model')).toEqual({
    model: { name: 'sample-model', api: 'anthropic', origin: model.origin },
  });

  model.behave = () => ({ status: 401, raw: MODEL_KEY });
  await change([{ ...SAVE, description: 'Stores a page.' }]);
  expect((await read(finding)).status).toBe('open');
  const runs = await fleet.viewer.call(`GET /servers/${id}/runs`);
  expect(runs.items[0]).toMatchObject({ status: 'incomplete', problem: expect.stringContaining('HTTP 401') });
  expect(JSON.stringify(runs)).not.toContain(MODEL_KEY);

  vi.unstubAllEnvs();
  await change(TOOLS);
  expect([(await read(finding)).resolution, await outcome(id, MODEL_RULE)]).toEqual(['rule-changed', 'not-applicable']);
  expect(await repairs(id)).toBe(0);
});

test('a model that sees nothing clears nothing', async () => {
  await useModel('openai', () => saying());
  const { id } = await fleet.hosted({ tools: POISONED });
  expect([await outcome(id, MODEL_RULE), await outcome(id, 'poisoning.injected-instructions')]).toEqual([
    'pass',
    'fail',
  ]);
});
