import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { zip } from '@/lib/packs/zip';
import { toolNamed } from '@/test/fixtures/snapshots';
import { unzip } from '@/test/portal/packs';
import { audited, call, startPortal, type Portal } from './support/portal';

let portal: Portal;
let reviewer: Page;
let viewer: Page;

test.beforeAll(async ({ browser }) => {
  test.setTimeout(300_000);
  portal = await startPortal(browser);
  reviewer = portal.admin;
  viewer = await portal.invite('Viewer');
});
test.afterAll(() => portal?.stop());

async function download(button: Locator): Promise<string> {
  const [file] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

const verify = (...args: string[]) =>
  spawnSync(process.execPath, ['bin/gatehouse.mjs', 'verify', ...args], { encoding: 'utf8' });

async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test('a pack from the browser verifies offline, and a tampered copy is refused by name', async () => {
  const input = JSON.stringify({ tools: [toolNamed('look_up_packed', 'Looks a page up.')] });
  const { id } = await call(reviewer, 'POST /servers', { input, name: 'packed', ownerId: null });
  await audited(reviewer, id);
  await call(reviewer, 'POST /adoptions', { serverIds: [id], stage: 'pilot', reason: 'In use already.' });

  await reviewer.goto(`/servers/${id}/history`);
  const pack = await download(reviewer.getByRole('button', { name: 'Signed archive' }));
  await viewer.goto(`/servers/${id}/history`);
  const key = await download(viewer.getByRole('button', { name: 'Public key' }));
  expect(verify(pack, '--public-key', key)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The pack is intact.\npacked: Adopted into pilot/),
  });

  const files = await unzip(pack);
  files.set('snapshot.json', Buffer.from(String(files.get('snapshot.json')).replace('Looks a', 'Deletes a')));
  files.delete('trail.json');
  const tampered = test.info().outputPath('tampered.zip');
  writeFileSync(tampered, await zip(files, new Date()));
  expect(verify(tampered, '--public-key', key)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/altered: snapshot.json[^]*removed: trail.json[^]*part "tools"/),
  });

  await viewer.getByRole('link', { name: 'Printable report' }).click();
  await expect(viewer.getByRole('heading', { level: 1 })).toHaveText('packed');
  await expect(viewer.getByText('The trail is left out')).toBeVisible();
  await expectAccessible(viewer);
  await viewer.evaluate(() => void (window.print = () => void (document.title = 'Printed')));
  await viewer.getByRole('button', { name: 'Print' }).click();
  await expect(viewer).toHaveTitle('Printed');
});

test('a viewer gets the posture report for a period, and it prints without the portal around it', async () => {
  await viewer.goto('/posture');
  await viewer.getByRole('link', { name: 'Printable report' }).click();
  await viewer.getByRole('combobox', { name: 'Period' }).selectOption('Last 7 days');
  await expect(viewer).toHaveURL(/from=\d{4}-\d\d-\d\d/);
  await expect(viewer.getByRole('rowheader', { name: /Tool poisoning/ })).toBeVisible();
  await expect(viewer.locator('[aria-busy=true]')).toHaveCount(0);
  await expectAccessible(viewer);

  await viewer.emulateMedia({ media: 'print' });
  await expect(viewer.getByRole('navigation')).toHaveCount(0);
  await expect(viewer.getByRole('heading', { name: 'By owner' })).toBeVisible();
  await viewer.emulateMedia({ media: null });
});
