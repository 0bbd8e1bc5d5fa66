import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, type Browser, type BrowserContext, type Page } from '@playwright/test';
import { freePort } from '@/cli/launcher/ports';
import { npmStart } from '@/test/launcher/launch';

export const PASSWORD = 'a long enough password';

export const button = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('button', { name, exact: true });

/** Gatehouse on a new data folder, started as a person would start it. */
export async function launch(browser: Browser, flags: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-e2e-'));
  const port = await freePort();
  const gatehouse = npmStart(port, join(folder, 'data'), { flags });
  await gatehouse.ready;
  const url = `http://127.0.0.1:${port}`;
  const pageErrors: string[] = [];
  const violations: string[] = [];
  const contexts: BrowserContext[] = [];

  /** A browser of its own, in which nobody is signed in. */
  async function stranger(): Promise<Page> {
    const context = await browser.newContext({ baseURL: url });
    contexts.push(context);
    const page = await context.newPage();
    page.on('pageerror', (error) => pageErrors.push(`${page.url()}: ${error.message}`));
    await page.exposeFunction('reportViolation', (what: string) => violations.push(`${page.url()}: ${what}`));
    await page.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
      reportViolation([event.effectiveDirective, event.blockedURI, event.sourceFile].join(' ')))`);
    return page;
  }

  /** Follows a one-time link, and is signed in at the end of it. */
  async function follow(link: string, name: string, email?: string): Promise<Page> {
    const page = await stranger();
    await page.goto(link);
    if (email) await page.getByLabel('Email').fill(email);
    await page.getByLabel('Name').fill(name);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByRole('button', { name: 'Create account' }).click();
    await expect(page.getByRole('link', { name: 'Servers', exact: true })).toBeVisible();
    return page;
  }

  async function stop() {
    await Promise.all(contexts.map((context) => context.close()));
    gatehouse.npm.kill();
    await gatehouse.ended;
    rmSync(folder, { recursive: true, force: true });
    expect(violations, 'violations of the content security policy').toEqual([]);
  }

  return { url, stranger, follow, stop, pageErrors, violations, output: gatehouse.output };
}

/** A new installation with its first admin. */
export async function startPortal(browser: Browser) {
  const gatehouse = await launch(browser);
  const { follow } = gatehouse;
  const admin = await follow(/one-time link:\s+(\S+)/.exec(gatehouse.output())![1]!, 'Admin', 'admin@example.test');

  async function invite(role: string): Promise<Page> {
    await admin.goto('/people');
    await admin.getByRole('button', { name: 'Invite', exact: true }).click();
    const dialog = admin.getByRole('dialog');
    await dialog.getByLabel('Email').fill(`${role.toLowerCase()}@example.test`);
    await dialog.getByRole('radio', { name: new RegExp(`^${role}`) }).check();
    await dialog.getByRole('button', { name: 'Create invitation' }).click();
    return follow(await dialog.getByRole('textbox', { name: /link/i }).inputValue(), role);
  }

  return { ...gatehouse, admin, invite };
}
export type Portal = Awaited<ReturnType<typeof startPortal>>;

/** Calls the API with a page's session, for set-up that is not what a test is about. */
export async function call(page: Page, route: string, data?: object) {
  const [method, path] = route.split(' ');
  const response = await page.request.fetch(`/api/v1${path}`, { method, data });
  expect(response.ok(), `${route}: ${await response.text()}`).toBe(true);
  return response.status() === 204 ? undefined : response.json();
}

export async function audited(page: Page, id: string) {
  await expect.poll(async () => (await call(page, `GET /servers/${id}`)).auditing, { timeout: 90_000 }).toBe(false);
  return call(page, `GET /servers/${id}`);
}
