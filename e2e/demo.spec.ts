import { expect, type Page } from '@playwright/test';
import { test } from './support/demo';
import { button } from './support/portal';

test.describe.configure({ mode: 'serial' });

const SIGNALS = ['Audit pass rate', 'Critical findings open', 'MTTR', 'Coverage'];

async function expectSignals(page: Page, verdict: string) {
  await page.goto('/posture');
  for (const name of SIGNALS) await expect(page.getByRole('region', { name, exact: true })).toContainText(verdict);
}

/** Signs off whatever asks for it, until the table allows the approval. */
async function reviewAndApprove(page: Page) {
  const approve = button(page.getByRole('group', { name: 'Decision' }), 'Approve');
  await expect(async () => {
    const signOff = button(page, 'Mark reviewed').first();
    if (await signOff.isVisible()) await signOff.click({ timeout: 2000 });
    await expect(approve).toBeEnabled({ timeout: 500 });
  }).toPass({ intervals: [0], timeout: 60_000 });
  await approve.click();
  await button(page.getByRole('dialog'), 'Approve').click();
  await expect(page.getByText('Approved for pilot').first()).toBeVisible();
}

test('a manager finds sample data, with all four signals off target and the repairs behind one', async ({ demo }) => {
  expect(demo.output()).toMatch(/sample data[^]*viewer@example\.test[^]*password gatehouse-demo[^]*afresh/);
  const viewer = await demo.as('viewer');
  await expectSignals(viewer, 'Off target');
  await expect(viewer.getByRole('complementary', { name: 'Demo' })).toContainText('Sample data');
  await button(viewer, 'MTTR').click();
  await expect(viewer.getByRole('row', { name: /issue-tracker/ })).toBeVisible();
});

test('the reviewer approves a clean server’s pilot, and re-approves a harmless new version', async ({ demo }) => {
  const reviewer = await demo.as('reviewer');
  for (const request of [/meeting-rooms.*requests pilot/s, /glossary.*has changed/s]) {
    await reviewer.goto('/');
    await reviewer.getByRole('link', { name: request }).click();
    await reviewAndApprove(reviewer);
  }
});

test('the owner acknowledges a finding, and finds their calls in the log', async ({ demo }) => {
  const owner = await demo.as('owner');
  await owner.goto('/');
  await owner.getByRole('link', { name: /customer-records.*secret is written out/s }).click();
  await button(owner, 'Acknowledge').click();
  await expect(owner.getByText('Acknowledged', { exact: true }).first()).toBeVisible();
  await owner.getByRole('link', { name: 'Call log' }).click();
  await expect(owner.getByText('search_handbook').first()).toBeVisible();
});

test('a visitor switches to the admin, who verifies a month of trail', async ({ demo }) => {
  const page = await demo.stranger();
  await page.goto('/demo');
  await expect(page.getByText('Sample data')).toBeVisible();
  await button(page, 'Continue as viewer').click();
  await button(page, 'Switch role').click();
  await page.getByRole('menuitemradio', { name: 'Admin' }).click();
  await page.getByRole('link', { name: 'Verify the trail' }).click();
  await page.getByRole('button', { name: /^Verify/ }).click();
  await expect(page.getByText(/is intact/)).toBeVisible();
});

test('repairing the sample faults brings all four signals to target', async ({ demo }) => {
  const viewer = await demo.as('viewer');
  await viewer.goto('/demo');
  await button(viewer, 'Repair: build-status').click();
  await expect(viewer.getByText('On target')).toHaveCount(1);
  await button(viewer, 'Repair all').click();
  await expect(viewer.getByText('On target')).toHaveCount(4);
  await expectSignals(viewer, 'On target');
});
