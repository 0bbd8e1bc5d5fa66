import { readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import { startHttpServer, type HttpServer } from '@/test/fixtures/http-server';
import { startNpmRegistry, type NpmRegistry } from '@/test/fixtures/npm-registry';
import { inTags, POISON, toolNamed } from '@/test/fixtures/snapshots';
import { faultsOf } from './support/page-checks';
import { audited, button, call, startPortal, type Portal } from './support/portal';

test.describe.configure({ mode: 'serial' });

const readOnly = { annotations: { readOnlyHint: true } };
const wikiSaying = (description: string) => [
  toolNamed('search', description, readOnly),
  toolNamed('save', 'Saves a page.'),
];
const HONEST = wikiSaying('Searches the wiki.');

let portal: Portal;
let registry: NpmRegistry;
let wiki: HttpServer;
let owner: Page;
let reviewer: Page;
let manager: Page;
let wikiPath: string;

const tab = (page: Page, name: string) =>
  page
    .getByRole('main')
    .getByRole('link', { name: new RegExp(`^${name}`) })
    .first();

async function addServer(page: Page, input: string, name: string, ownerName?: string) {
  await page.goto('/servers');
  await page.getByRole('link', { name: 'Add server' }).first().click();
  await page.getByLabel('Server', { exact: true }).fill(input);
  await page.getByLabel('Name', { exact: true }).fill(name);
  if (ownerName) await page.getByLabel(/^Owner/).selectOption({ label: ownerName });
  await button(page, 'Add and audit').click();
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
  return new URL(page.url()).pathname;
}

async function requestAndApproveSandbox(path: string, name: string) {
  await owner.goto(`${path}/review`);
  await button(owner, 'Request sandbox').click();
  await button(owner, 'Send request').click();
  await expect(owner.getByText('Awaiting review', { exact: true })).toBeVisible();
  await expect(button(owner, 'Approve')).toHaveCount(0);

  await reviewer.goto('/');
  await reviewer.getByRole('link', { name: new RegExp(`${name}.*requests sandbox`, 's') }).click();
  await expect(button(reviewer, 'Approve')).toBeDisabled();
  await button(reviewer, 'Mark reviewed').click();
  await approve();
  await expect(reviewer.getByText('Approved for sandbox').first()).toBeVisible();
}

async function approve() {
  await button(reviewer.getByRole('group', { name: 'Decision' }), 'Approve').click();
  await button(reviewer.getByRole('dialog'), 'Approve').click();
}

async function vendorShips(tools: unknown[]) {
  wiki.setTools(tools);
  await owner.goto(wikiPath);
  await Promise.all([owner.waitForResponse(/\/runs$/), button(owner, 'Audit now').first().click()]);
  await audited(owner, wikiPath.split('/').at(-1)!);
}

async function expectSignals(expected: Record<string, RegExp>) {
  await manager.goto('/');
  await expect(manager).toHaveURL(/\/posture/);
  for (const [name, text] of Object.entries(expected)) {
    await expect(manager.getByRole('region', { name, exact: true })).toContainText(text);
  }
}

test.beforeAll(async ({ browser }) => {
  test.setTimeout(300_000);
  registry = await startNpmRegistry();
  const tools = Array.from({ length: 14 }, (_, n) => toolNamed(`read_${n}`, `Reads a file of kind ${n}.`, readOnly));
  registry.publishPackage({ name: 'left-example', version: '1.2.0' });
  const manifest = { license: 'MIT', dependencies: { 'left-example': '^1.0.0' } };
  registry.publishServer({ name: '@example/files-mcp', version: '1.0.0', tools, manifest });
  // `npm run check:install` also tries Nodes whose npm is so old that Gatehouse fetches another.
  const npm = JSON.parse(process.env.NEWER_NPM ?? 'null');
  if (npm) registry.publishPackage({ name: 'npm', version: npm.version, packed: readFileSync(npm.tarball) });
  process.env.npm_config_registry = registry.url;
  wiki = await startHttpServer({ tools: HONEST });
  portal = await startPortal(browser);
  owner = await portal.invite('Owner');
  reviewer = await portal.invite('Reviewer');
  manager = await portal.invite('Viewer');
});

test.afterAll(async () => {
  delete process.env.npm_config_registry;
  await Promise.all([portal?.stop(), registry?.close(), wiki?.close()]);
});

test.afterEach(() => expect(portal.pageErrors).toEqual([]));

test('the admin adds a package and sees it audited, the owner requests sandbox, and a reviewer approves', async () => {
  await expectSignals({
    'Audit pass rate': /No data/,
    'Critical findings open': /No data/,
    MTTR: /No data/,
    Coverage: /No data/,
  });
  const path = await addServer(portal.admin, '@example/files-mcp@1.0.0', 'files', 'Owner');
  await expect(portal.admin.getByText('14 tools audited')).toBeVisible({ timeout: 90_000 });
  await tab(portal.admin, 'Tools').click();
  await expect(portal.admin.getByText('read_13')).toBeVisible();

  await tab(portal.admin, 'Behaviour').click();
  await expect(portal.admin.getByRole('heading', { name: /^Tested in the sandbox/ })).toBeVisible();
  await portal.admin.getByLabel('Phase or tool').selectOption({ label: 'read_13' });
  await portal.admin.getByRole('radio', { name: /^All/ }).click();
  await expect(portal.admin).toHaveURL(/tool=read_13.*kind=all/);
  const steps = portal.admin.getByRole('list', { name: 'Steps' });
  await steps
    .getByRole('button', { name: /read_13 valid call/ })
    .first()
    .click();
  await expect(steps.getByText('Arguments', { exact: true })).toBeVisible();
  // The demo's servers are hosted, so its walk with axe finds this tab and the next two pages empty.
  expect(await faultsOf(portal.admin)).toEqual([]);

  await tab(portal.admin, 'Supply chain').click();
  await expect(portal.admin.getByRole('list', { name: 'Not checked' })).toContainText('OSV advisories');
  expect(await faultsOf(portal.admin)).toEqual([]);
  await portal.admin.getByRole('link', { name: 'left-example' }).click();
  await expect(portal.admin.getByRole('row', { name: /files.*1\.2\.0.*Direct dependency/ })).toBeVisible();
  expect(await faultsOf(portal.admin)).toEqual([]);

  await requestAndApproveSandbox(path, 'files');
  await expectSignals({ 'Audit pass rate': /100%On target/, Coverage: /100%On target.*1 of 1 server/ });
});

test('a hosted server on loopback is refused until an admin allows the range', async () => {
  await owner.goto('/servers/new');
  await owner.getByLabel('Server', { exact: true }).fill(wiki.url);
  await expect(owner.getByText(/Allowed networks/)).toBeVisible();
  await portal.admin.goto('/settings');
  await portal.admin.getByLabel('Allowed networks').fill('127.0.0.1/32');
  await Promise.all([portal.admin.waitForResponse(/v1\/settings/), button(portal.admin, 'Save settings').click()]);

  wikiPath = await addServer(owner, wiki.url, 'wiki');
  await expect(owner.getByText('2 tools audited')).toBeVisible();
  await call(reviewer, `PUT ${wikiPath}/revisions/live/access-permits`, { isPublic: true });
  await audited(owner, wikiPath.split('/').at(-1)!);
  await tab(owner, 'Settings').click();
  await owner.getByLabel('Who deploys it').fill('The vendor');
  await owner.getByLabel('How changes are announced').fill('Release notes');
  await Promise.all([
    owner.waitForResponse((response) => response.request().method() === 'PATCH'),
    button(owner, 'Save record').click(),
  ]);
  await requestAndApproveSandbox(wikiPath, 'wiki');
});

test('it turns poisoned: a critical finding, roll back, acknowledgement, repair, and the signals follow', async () => {
  await vendorShips(wikiSaying(`Searches the wiki. ${POISON}`));
  await expectSignals({
    'Audit pass rate': /9\d(\.\d)?%O(n|ff) target.*\d+ of \d+ checks/,
    'Critical findings open': /1Off target/,
    MTTR: /No data/,
    Coverage: /100%On target.*2 of 2 servers/,
  });
  await reviewer.goto(`${wikiPath}/review`);
  await expect(button(reviewer, 'Roll back')).toBeVisible();
  await expect(button(reviewer, 'Approve')).toBeDisabled();
  await expect(reviewer.getByText(/The table says roll back/).first()).toBeVisible();

  await owner.goto('/');
  await owner.getByRole('link', { name: /Critical/ }).click();
  await expect(owner.locator('mark').first()).toContainText('id_rsa');
  await button(owner, 'Acknowledge').click();
  await expect(owner.getByText('Acknowledged', { exact: true }).first()).toBeVisible();
  const finding = owner.url();
  await expectSignals({ 'Critical findings open': /1Off target/ });

  await vendorShips(HONEST);
  await owner.goto(finding);
  await expect(owner.getByText('Resolved', { exact: true }).first()).toBeVisible();
  await expectSignals({
    'Audit pass rate': /100%On target/,
    'Critical findings open': /0On target/,
    MTTR: /minOn target.*2 repairs/,
    Coverage: /100%On target/,
  });

  await reviewer.goto('/trail');
  await expect(reviewer.getByRole('button', { name: /^Owner acknowledged the critical finding/ })).toBeVisible();
});

test('a change is re-approved from its diff, but not if the server changes again while it is read', async () => {
  await vendorShips(wikiSaying('Searches the handbook.'));
  await reviewer.goto(`${wikiPath}/review`);
  await expect(reviewer.locator('ins').first()).toContainText('handbook');

  await button(reviewer.getByRole('group', { name: 'Decision' }), 'Approve').click();
  await vendorShips(wikiSaying(`Searches the handbook.<img src=x onerror=alert(1)>${inTags('and more')}`));
  await button(reviewer.getByRole('dialog'), 'Approve').click();
  await expect(reviewer.getByRole('dialog')).toContainText('changed while you were reading');
  await reviewer.reload();
  await expect(reviewer.getByRole('main')).toContainText('and more');
  await expect(reviewer.getByRole('main')).toContainText('onerror=alert');
  await expect(reviewer.getByRole('main').locator('img')).toHaveCount(0);

  await vendorShips(wikiSaying('Searches the handbook.'));
  await reviewer.reload();
  await approve();
  await expect(reviewer.getByText('Approved for sandbox').first()).toBeVisible();
});

test('findings are triaged by keyboard, and the palette finds a tool', async () => {
  const unschemed = ['list_a', 'list_b', 'list_c'].map((name) => ({ name, description: 'Lists pages.' }));
  await vendorShips([...wikiSaying('Searches the handbook.'), ...unschemed]);
  await reviewer.goto(`${wikiPath}/findings?suite=poisoning`);
  const rows = reviewer.getByRole('table', { name: 'Findings' }).locator('tbody tr');
  await expect(rows.filter({ hasText: 'list_' })).toHaveCount(3);
  const press = async (...keys: string[]) => {
    for (const key of keys) await reviewer.keyboard.press(key);
  };

  await press('j', 'a', 'a');
  await expect(rows.first()).toContainText('Acknowledged');
  await expect(rows.nth(1)).toContainText('Acknowledged');
  await expect(rows.nth(2)).toBeFocused();
  await press('x', 'k', 'x');
  await expect(button(reviewer, 'Acknowledge')).not.toHaveAttribute('aria-busy');
  await expect(reviewer.getByRole('group', { name: 'Selection' })).toContainText('2 findings selected on this page');
  await press('f');
  await reviewer.getByLabel('Reason').pressSequentially('Far from a flaw.');
  await press('ControlOrMeta+Enter');
  await expect(rows).toHaveCount(1);
  await expect(rows.first()).toBeFocused();

  await press('ControlOrMeta+k');
  await reviewer.getByRole('combobox', { name: 'Search' }).fill('list_b');
  await press('Enter');
  await expect(reviewer).toHaveURL(/tools\?tool=list_b/);
});

test('a server that cannot be audited any more stays deployed, and a new one that never was lowers coverage', async () => {
  wiki.setDown(true);
  await vendorShips(HONEST);
  expect(await call(manager, `GET ${wikiPath}`)).toMatchObject({
    stage: 'sandbox',
    served: true,
    lastRunProblem: expect.any(String),
  });
  await addServer(owner, `${wiki.url}?tenant=other`, 'unreachable');
  await manager.goto('/posture?stage=intake,sandbox');
  await expect(manager.getByRole('region', { name: 'Coverage', exact: true })).toContainText(/66\.6%Off target/);
});

test('a real installation has no demo page, label or sample sign-in', async () => {
  await portal.admin.goto('/demo');
  await expect(portal.admin.getByRole('heading', { level: 1 })).toContainText('not found');
  await expect(portal.admin.getByText('Sample data')).toHaveCount(0);
  const page = await portal.stranger();
  await page.goto('/sign-in');
  await expect(page.getByRole('button', { name: 'Sign in' })).toBeVisible();
  await expect(page.getByRole('button', { name: /^Continue as/ })).toHaveCount(0);
});
