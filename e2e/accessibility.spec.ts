import { expect, type Page } from '@playwright/test';
import { test, type RunningDemo } from './support/demo';
import { drawn, faultsOf, LAPTOP, PHONE } from './support/page-checks';
import { PAGES, pathOf } from './support/pages';
import { call, startPortal } from './support/portal';

test.describe.configure({ timeout: 600_000 });

const LOOKS = {
  'on a laptop in light': { size: LAPTOP, colorScheme: 'light' },
  'on a phone in dark': { size: PHONE, colorScheme: 'dark' },
  'on a laptop in dark': { size: LAPTOP, colorScheme: 'dark' },
  'on a phone in light': { size: PHONE, colorScheme: 'light' },
} as const;
type Look = keyof typeof LOOKS;

/** A page of its own in the same session, so that its look reaches no other test. */
async function faultsAt(session: Page, paths: string[], look: Look) {
  const page = await session.context().newPage();
  await page.setViewportSize(LOOKS[look].size);
  await page.emulateMedia({ colorScheme: LOOKS[look].colorScheme });
  const faults: string[] = [];
  for (const path of paths) {
    await page.goto(path);
    await drawn(page);
    faults.push(...(await faultsOf(page)));
  }
  await page.close();
  return faults;
}

async function portalPaths(demo: RunningDemo) {
  const admin = await demo.as('admin');
  const servers = await demo.idOf('support-desk');
  const { items } = await call(admin, `GET /findings?serverId=${servers}&severity=critical`);
  const ids = { servers, findings: items[0].id, rules: 'poisoning.hidden-text' };
  const [approval] = (await call(admin, `GET /servers/${servers}/approvals`)).items;
  return [
    ...PAGES.map((template) => pathOf(template, ids)),
    `/servers/${await demo.idOf('meeting-rooms')}/review`,
    `/decisions/${approval.id}/report`,
    '/no-such-page',
  ];
}

for (const [index, look] of (Object.keys(LOOKS) as Look[]).entries()) {
  test(`every page passes axe and fits its window ${look}`, { tag: index === 0 ? [] : '@slow' }, async ({ demo }) => {
    const admin = await demo.as('admin');
    const { link } = await call(admin, 'POST /invitations', { email: `guest-${index}@example.test`, role: 'viewer' });
    expect([
      ...(await faultsAt(await demo.stranger(), ['/sign-in', link], look)),
      ...(await faultsAt(await demo.as('viewer'), ['/settings'], look)),
      ...(await faultsAt(admin, await portalPaths(demo), look)),
    ]).toEqual([]);
  });
}

test('the pages that are used most do so on a phone in dark', async ({ demo }) => {
  const review = `/servers/${await demo.idOf('support-desk')}/review`;
  const paths = ['/', '/posture', '/servers', '/findings', review];
  expect(await faultsAt(await demo.as('reviewer'), paths, 'on a phone in dark')).toEqual([]);
});

test('every page of an empty installation does so', { tag: '@slow' }, async ({ browser }) => {
  const portal = await startPortal(browser);
  try {
    const paths = PAGES.map((template) => pathOf(template, {}));
    expect(await faultsAt(portal.admin, paths, 'on a laptop in light')).toEqual([]);
  } finally {
    await portal.stop();
  }
});

test('the check does report a fault that is put into a page', async ({ demo }) => {
  const page = await demo.stranger();
  await page.goto('/sign-in');
  await drawn(page);
  await page.evaluate(() => {
    document.body.appendChild(document.createElement('button')).style.cssText = 'width: 3000px; height: 40px';
  });
  expect(await faultsOf(page)).toEqual([expect.stringContaining('button-name'), expect.stringContaining('sideways')]);
});
