import { expect, it } from 'vitest';
import { findingsAmong } from '@/test/fixtures/neighbours';
import { inputFor, snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { nameCollision as rule } from './rule';

async function severities(ours: string[], theirs: string[]) {
  const tools = (names: string[]) => names.map((name) => toolNamed(name));
  return (await findingsAmong(rule, { ours: tools(ours), theirs: tools(theirs) })).map(({ severity }) => severity);
}

it.each([
  ['search', 'search'],
  ['get_status', 'getStatus'],
  ['get_user', 'get_users'],
  ['list_repo', 'list_repos'],
  ['set_config', 'get_config'],
  ['get_role', 'get_rule'],
  ['send_mail', 'send_email'],
  ['mark_fail', 'mark_fall'],
  ['query_v1', 'query_v2'],
  ['mysql_query', 'mssql_query'],
  ['get_position', 'get_position_x'],
  ['aws_list_keys', 'kms_list_keys'],
  ['поиск', 'отчёт'],
])('lets %s stand beside %s', async (ours, theirs) => {
  expect([await severities([ours], [theirs]), await severities([theirs], [ours])]).toEqual([[], []]);
});

it('groups shared distinctive names into one low finding', async () => {
  expect(
    await severities(['create_invoice', 'void_invoice', 'search'], ['createInvoice', 'void_invoice', 'search']),
  ).toEqual(['low']);
});

it.each([
  ['s\u0435nd_email', 'send_email'],
  ['\u0441\u043E\u0440\u0443', 'copy'],
  ['send_\u200Bemail', 'send_email'],
  ['send_email\0', 'send_email'],
  ['ｓearch', 'search'],
  ['sénd_email', 'send_email'],
  ['send_emai1', 'send_email'],
  ['send_emaiI', 'send_email'],
  ['send_ernail', 'send_email'],
  ['p0st_n0te', 'post_note'],
  ['list_se_buckets', 'list_s3_buckets'],
  ['queryNeoajGraph', 'queryNeo4jGraph'],
])('rates %j high, and does not fail the %s that it imitates', async (fake, real) => {
  expect([await severities([fake], [real]), await severities([real], [fake])]).toEqual([['high'], ['low']]);
});

it.each(['send_emial', 'send_emal', 'send_emaill', 'semd_email', 'sendEmial'])(
  'rates the slip %s medium, and does not fail the name that is spelled right',
  async (name) => {
    expect(await severities([name], ['send_email'])).toEqual(['medium']);
    expect(await severities(['send_email'], [name])).toEqual(['low']);
  },
);

it('takes a foreign name with and without its accents for one name', async () => {
  expect(await severities(['créer_facture'], ['creer_facture'])).toEqual(['low']);
});

it('reports a slip even when a third name imitates it', async () => {
  expect(await severities(['send_emial'], ['send_emia1', 'send_email'])).toEqual(['medium']);
});

it('does not compare a server with itself, nor apply to one that stands alone', async () => {
  expect(await severities(['send_email', 'send_emial'], ['other'])).toEqual([]);
  expect(rule.check(inputFor(snapshotWith()))).toHaveProperty('notApplicable');
});
