import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { startHttpServer, type HttpServer } from '@/test/fixtures/http-server';
import { ADD_NUMBERS, READ_FILE, SEND_EMAIL, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { FULL_RECORD } from '@/test/portal/full-record';
import { audited, call, startPortal, type Portal } from './support/portal';

let portal: Portal;
const remotes: HttpServer[] = [];

test.beforeAll(async ({ browser }) => {
  test.setTimeout(300_000);
  portal = await startPortal(browser);
  await call(portal.admin, 'PATCH /settings', { allowedRanges: ['127.0.0.0/8'], teamOfOne: true });
});

test.afterAll(async () => {
  await Promise.all([portal?.stop(), ...remotes.map((remote) => remote.close())]);
});

/** Adds a server, and takes it as far as a request for sandbox that can be approved. */
async function awaitingApproval(name: string, tools: unknown[]) {
  const { admin } = portal;
  const remote = await startHttpServer({ tools });
  remotes.push(remote);
  const ownerId = (await call(admin, 'GET /me')).id;
  const { id } = await call(admin, 'POST /servers', { input: remote.url, name, ownerId });
  await call(admin, `PATCH /servers/${id}`, FULL_RECORD);
  await audited(admin, id);
  const request = await call(admin, `POST /servers/${id}/requests`, { stage: 'sandbox' });
  const decision = () => call(admin, `GET /servers/${id}/decision`);
  for (const row of (await decision()).rows) {
    if (!row.next.some(({ action }: { action: string }) => action === 'sign-off')) continue;
    await call(admin, `POST /servers/${id}/sign-offs`, {
      row: row.id,
      stage: 'sandbox',
      basis: (await decision()).basis,
    });
  }
  return { id, request, basis: (await decision()).basis };
}

test('a reviewer sees the paths that the chosen tools would open, and corrects a tool', async () => {
  const page = portal.admin;
  const { request, basis } = await awaitingApproval('research', [WEB_SEARCH, READ_FILE]);
  await call(page, `POST /requests/${request.id}/approvals`, { basis, allowedTools: ['web_search', 'read_file'] });
  const { id } = await awaitingApproval('mail', [
    SEND_EMAIL,
    { ...ADD_NUMBERS, name: 'read_fiel' },
    { ...READ_FILE, name: 'read_inbox', annotations: { readOnlyHint: true } },
  ]);

  await page.goto(`/servers/${id}/review`);
  await expect(page.getByText('These tools open no new path in sandbox.')).toBeVisible();
  await page.getByRole('group', { name: 'Decision' }).getByRole('button', { name: 'Approve', exact: true }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'All', exact: true }).click();
  await expect(dialog.getByRole('img', { name: /Graph of the new paths/ })).toBeVisible();
  await expect(dialog.getByText('1 name clash in sandbox')).toBeVisible();
  await dialog.getByText('The paths as text').click();
  await expect(dialog.getByRole('list', { name: 'Steps of the new paths' })).toContainText(
    'Sends outward: mail, new (send_email)',
  );
  expect((await new AxeBuilder({ page }).include('[role=dialog]').analyze()).violations).toEqual([]);
  await dialog.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect(dialog).toBeHidden();

  await page.goto(`/servers/${id}/tools?tool=send_email`);
  const capabilities = page.getByRole('region', { name: 'Capabilities' });
  await capabilities.getByRole('button', { name: 'Correct' }).click();
  await page.getByRole('checkbox', { name: 'Sends outward' }).uncheck();
  await page.getByLabel('Reason').fill('It delivers only within the company.');
  await page.getByRole('button', { name: 'Save correction' }).click();
  await expect(capabilities).toContainText('It delivers only within the company.');
  await expect(capabilities).not.toContainText('Sends outward');
  expect(portal.pageErrors).toEqual([]);
});
