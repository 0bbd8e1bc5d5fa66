import { expect, type Page } from '@playwright/test';
import { POISON, toolNamed } from '@/test/fixtures/snapshots';
import { ACCESS } from '@/test/portal/access-matrix';
import { test } from './support/demo';
import { drawn } from './support/page-checks';
import { PAGES, pathOf } from './support/pages';
import { audited, call, PASSWORD } from './support/portal';

test.describe.configure({ mode: 'serial' });

/** The pages that not every role may open. */
const RESTRICTED: Record<string, string> = {
  '/alerts': 'A',
  '/registries': 'A',
  '/calls': 'ARO',
  '/calls/investigate': 'ARO',
  '/tasks': 'AR',
  '/people': 'A',
  '/records': 'A',
  '/workloads': 'AR',
  '/settings': 'A',
  '/trail': 'AR',
  '/servers/new': 'ARO',
};

let people: Record<string, Page>;
let ids: Record<string, string>;

test.beforeAll(async ({ demo }) => {
  people = {
    A: await demo.as('admin'),
    R: await demo.as('reviewer'),
    O: await demo.as('owner'),
    V: await demo.as('viewer'),
  };
  const input = JSON.stringify({ tools: [toolNamed('search', POISON)] });
  const { id } = await call(people.O!, 'POST /servers', { input, name: 'confidential' });
  await audited(people.O!, id);
  const [finding] = (await call(people.O!, `GET /findings?serverId=${id}`)).items;
  ids = { servers: id, rules: 'poisoning.hidden-text', findings: finding.id };
});

test('nobody gets any page, in whole or as a navigation, or any API route', async ({ demo }) => {
  const { request } = await demo.stranger();
  for (const template of PAGES) {
    const page = await request.get(pathOf(template, ids), { maxRedirects: 0 });
    expect([page.status(), page.headers().location], template).toEqual([307, expect.stringMatching(/^\/sign-in/)]);
    expect(await (await request.get(pathOf(template, ids), { headers: { rsc: '1' } })).text(), template).not.toContain(
      'confidential',
    );
  }
  for (const [method, template] of Object.keys(ACCESS).map((route) => route.split(' '))) {
    expect((await request.fetch(`/api/v1${pathOf(template!, ids)}`, { method })).status(), template).toBe(401);
  }
  expect((await request.get('/api/health')).status()).toBe(200);
  expect((await request.get('/sign-in', { headers: { host: 'rebound.example.test' } })).status()).toBe(403);
});

for (const [letter, role] of Object.entries({ A: 'an admin', R: 'a reviewer', O: 'an owner', V: 'a viewer' })) {
  test(`${role} opens just the pages of that role`, async () => {
    const page = people[letter]!;
    for (const template of PAGES) {
      const response = await page.request.get(pathOf(template, ids));
      expect(response.status(), template).toBe((RESTRICTED[template] ?? letter).includes(letter) ? 200 : 403);
    }
  });
}

// api.db.test.ts tries every role. This shows that the built portal puts the same guard before each route.
test('a viewer is refused just the API routes that are not for viewers', async () => {
  for (const [route, audience] of Object.entries(ACCESS)) {
    const [method, template] = route.split(' ');
    const status = (await people.V!.request.fetch(`/api/v1${pathOf(template!, ids)}`, { method })).status();
    expect(
      [401, 403, 500].filter((code) => code === status),
      route,
    ).toEqual(audience.includes('V') ? [] : [403]);
  }
});

test('no page asks the API for more than the least of its roles may read', { tag: '@slow' }, async () => {
  const refused: string[] = [];
  for (const page of Object.values(people)) {
    page.on('response', (response) => {
      if (response.url().includes('/api/') && response.status() >= 400 && !response.url().endsWith('/unknown'))
        refused.push(response.url());
    });
  }
  for (const template of PAGES) {
    const page = people[RESTRICTED[template]?.at(-1) ?? 'V']!;
    await page.goto(pathOf(template, ids));
    await drawn(page);
  }
  expect(refused).toEqual([]);
});

test('signing in returns to the page asked for, and a revoked session is out at its next request', async ({ demo }) => {
  const email = 'leaver@example.test';
  const { link } = await call(people.A!, 'POST /invitations', { email, role: 'viewer' });
  await demo.follow(link, 'Leaver');
  const page = await demo.stranger();
  await page.goto('/findings?severity=critical');
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill('not the password');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('password is wrong')).toBeVisible();
  await page.getByLabel('Password').fill(PASSWORD);
  await page.waitForLoadState('networkidle');
  await page.context().setOffline(true);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('Gatehouse did not answer')).toBeVisible();
  await expect(page.getByLabel('Email')).toHaveValue(email);
  await page.context().setOffline(false);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page).toHaveURL(/\/findings\?severity=critical/);

  const forged = await page.request.post('/api/v1/tokens', {
    data: {},
    headers: { origin: 'https://other.example.test' },
  });
  expect(forged.status()).toBe(403);
  await call(people.A!, `DELETE /users/${(await call(page, 'GET /me')).id}/sessions`);
  expect((await page.request.get('/api/v1/servers')).status()).toBe(401);
  await page.reload();
  await expect(page).toHaveURL(/\/sign-in/);
});
