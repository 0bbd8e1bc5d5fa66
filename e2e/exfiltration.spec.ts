import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { ACCOUNTS } from '@/test/fixtures/auth/accounts';
import { startAuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { startProtectedServer } from '@/test/fixtures/auth/protected-server';
import { startHttpServer } from '@/test/fixtures/http-server';
import { ADD_NUMBERS, READ_FILE, SEND_EMAIL, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { FULL_RECORD } from '@/test/portal/full-record';
import { audited, call, startPortal, type Portal } from './support/portal';

let portal: Portal;
const remotes: { close(): Promise<void> }[] = [];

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
  await call(admin, `PUT /servers/${id}/revisions/live/access-permits`, { isPublic: true });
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

test('a reviewer sees the paths that the chosen tools would open, and corrects a tool', { tag: '@slow' }, async () => {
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

test(
  'a reviewer connects, sets up the matrix and sees its row met, and no token shows anywhere',
  { tag: '@slow' },
  async () => {
    const page = portal.admin;
    const provider = await startAuthorizationServer();
    const remote = await startProtectedServer(provider);
    remotes.push(provider, remote);
    const { id } = await call(page, 'POST /servers', { input: remote.url, name: 'records' });
    const dialog = page.getByRole('dialog');
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    const shown: string[] = [];
    const callbacks: string[] = [];
    page.on('request', (request) => void (request.url().includes('/oauth/callback?') && callbacks.push(request.url())));

    async function signInAs(account: string) {
      await press('Continue to sign-in');
      await press(account);
      await expect(page).toHaveURL(`/servers/${id}/access`);
    }
    async function nameIdentity(name: keyof typeof ACCOUNTS) {
      await press('Add identity');
      for (const [label, value] of Object.entries({
        Name: name,
        Role: ACCOUNTS[name].role,
        Tenant: ACCOUNTS[name].tenant,
      })) {
        await dialog.getByLabel(label, { exact: true }).fill(value);
      }
    }

    await audited(page, id);
    await page.goto(`/servers/${id}`);
    await page.getByRole('link', { name: 'Open access' }).click();
    await press('Connect');
    await signInAs('acme-member');
    await expect(page.getByText('Connected', { exact: true })).toBeVisible();

    await nameIdentity('acme-member');
    await signInAs('acme-member');
    await nameIdentity('globex-member');
    await dialog.getByRole('radio', { name: /^Client credentials/ }).check();
    await dialog.getByLabel('Issuer').fill(provider.issuer);
    await dialog.getByLabel('Client id').fill('globex-member');
    await dialog.getByLabel('Client secret').fill(provider.clientSecret);
    await press('Connect');
    await press('Add case');
    await dialog.getByLabel('Tool', { exact: true }).fill('read_record');
    await dialog.getByLabel('Arguments').fill('{"id": "acme-1"}');
    await dialog.getByRole('checkbox', { name: /^acme-member/ }).check();
    await press('Save case');
    await press('Change permits');
    await dialog.getByRole('checkbox', { name: /^It is a test instance/ }).check();
    await press('Save permits');
    await expect(dialog).toBeHidden();
    await audited(page, id);

    const crossTenant = page
      .getByRole('table', { name: 'Authorization matrix' })
      .getByRole('row', { name: /Cross-tenant/ });
    await expect(crossTenant).toContainText('Refused expected refused');
    expect((await new AxeBuilder({ page }).include('main').analyze()).violations).toEqual([]);
    shown.push(await page.content());
    await page.goto(`/servers/${id}/review?stage=limited-production`);
    await page.getByRole('heading', { name: /criteria satisfied/ }).click();
    await expect(page.getByText(/requests by 2 identities went as expected/)).toBeVisible();

    remote.options.flaws = ['no-tenant-check'];
    await call(page, `POST /servers/${id}/runs`);
    await audited(page, id);
    await page.reload();
    await expect(page.getByText('1 authorization finding open.')).toBeVisible();
    await page.getByRole('navigation', { name: 'Server' }).getByRole('link', { name: 'Access' }).click();
    await expect(crossTenant).toContainText('Allowed expected refused');
    shown.push(await page.content());

    await page.goto(callbacks[0]!);
    await expect(page.getByRole('heading', { name: 'The sign-in was not completed' })).toBeVisible();
    const history = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
    await page.goto(`/servers/${id}/history`);
    await expect(page.getByText(/connected the sign-in for audits/)).toBeVisible();
    const everything = [
      ...shown,
      await page.content(),
      portal.output(),
      ...history.entries.map(({ url }) => url),
    ].join();
    const codes = callbacks.map((url) => new URL(url).searchParams.get('code')!);
    expect([...provider.secrets, ...codes].filter((secret) => everything.includes(secret))).toEqual([]);
    expect(portal.pageErrors).toEqual([]);
  },
);
