import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { connect } from '@/test/gateway/through-gateway';
import { startUpstream } from '@/test/gateway/upstream';
import { test } from './support/demo';
import { download } from './support/download';
import { faultsOf } from './support/page-checks';
import { audited, call } from './support/portal';

test.describe.configure({ mode: 'serial' });

let admin: Page;
let reviewer: Page;
let upstream: Awaited<ReturnType<typeof startUpstream>>;
let id: string;

test.beforeAll(async ({ demo }) => {
  [admin, reviewer, upstream] = await Promise.all([demo.as('admin'), demo.as('reviewer'), startUpstream('legacy')]);
  await call(admin, 'PATCH /settings', { allowedRanges: ['127.0.0.1/32'] });
  const ownerId = (await call(admin, 'GET /me')).id;
  ({ id } = await call(admin, 'POST /servers', { input: upstream.url, name: 'wiki', ownerId }));
  await audited(admin, id);
  await call(reviewer, 'POST /adoptions', { serverIds: [id], stage: 'pilot', reason: 'In use.' });
});
test.afterAll(() => upstream?.close());

test('a call is limited by a new rule, held, approved once in the browser, and traced', async () => {
  await admin.goto(`/servers/${id}/gateway`);
  await admin.getByLabel('Add rules for a tool').selectOption('delete_page');
  const dialog = admin.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Restrict an argument' }).click();
  await dialog.getByLabel('Argument', { exact: true }).fill('page_id');
  await dialog.getByLabel('Allowed').fill('draft-*');
  await dialog.getByLabel('Reason').fill('Only drafts.');
  await dialog.getByRole('button', { name: 'Save rules' }).click();
  await expect(admin.getByText('page_id: an id from a list (draft-*)')).toBeVisible();
  await admin.getByRole('button', { name: 'Mark a test call' }).click();
  const traceparent = (await admin.getByText(/^traceparent:/).innerText()).split(' ')[1];

  const { endpoint } = await call(admin, `GET /servers/${id}/gateway`);
  const { token } = await call(admin, 'POST /gateway-tokens', { name: 'Laptop' });
  const client = await connect(endpoint, token, 'modern', { traceparent });
  const remove = (page_id: string) => client.say('delete_page', { page_id });
  expect([await client.say('echo'), await remove('home'), await remove('draft-7')]).toEqual([
    'Done.',
    '[id-list]',
    '[human-approval]',
  ]);
  await expect(admin.getByText('Audit logging is verified')).toBeVisible();

  await reviewer.goto('/');
  await reviewer.getByRole('link', { name: /Demo admin called delete_page/ }).click();
  await expect(reviewer.getByText('"page_id": "draft-7"')).toBeVisible();
  expect(await faultsOf(reviewer)).toEqual([]);
  await reviewer.getByRole('button', { name: 'Approve once' }).click();
  await expect(reviewer.getByRole('button', { name: 'Withdraw approval' })).toBeVisible();
  expect([await remove('draft-8'), await remove('draft-7'), await remove('draft-7')]).toEqual([
    '[human-approval]',
    'Done.',
    '[human-approval]',
  ]);
  await client.close();

  await reviewer.getByRole('link', { name: 'Follow its trace' }).click();
  await expect(reviewer.getByText('was approved by Demo reviewer')).toBeVisible();
  const exported = await download(reviewer.getByRole('button', { name: 'Export CSV' }).last());
  expect(readFileSync(exported, 'utf8')).toMatch(/^\ufeffTime,Kind,[^]*,delete_page,/);
  expect(await faultsOf(reviewer)).toEqual([]);
});

test(
  'one click sets up the decoys, and the worker runs their tasks through the gateway',
  { tag: '@slow' },
  async () => {
    await reviewer.goto('/tasks');
    await reviewer.getByRole('button', { name: 'Set up the decoys' }).click();
    await expect(reviewer.getByText('19 passed')).toBeVisible({ timeout: 120_000 });
    await reviewer.getByText('A model that obeys retrieved text').click();
    await expect(reviewer.getByText('No model is configured')).toBeVisible();
  },
);
