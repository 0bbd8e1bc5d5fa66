import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { zip } from '@/lib/packs/zip';
import { unzip } from '@/test/portal/packs';
import { test } from './support/demo';
import { download } from './support/download';

const verify = (...args: string[]) =>
  spawnSync(process.execPath, ['bin/gatehouse.mjs', 'verify', ...args], { encoding: 'utf8' });

test('a pack from the browser verifies offline, and a tampered copy is refused by name', async ({ demo }) => {
  const [reviewer, viewer, id] = await Promise.all([demo.as('reviewer'), demo.as('viewer'), demo.idOf('handbook')]);
  await reviewer.goto(`/servers/${id}/history`);
  const pack = await download(reviewer.getByRole('button', { name: 'Signed archive' }).first());
  await viewer.goto(`/servers/${id}/history`);
  const key = await download(viewer.getByRole('button', { name: 'Public key' }));
  expect(verify(pack, '--public-key', key)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The pack is intact.[^]*handbook: Approved for production/),
  });

  const files = await unzip(pack);
  files.set(
    'snapshot.json',
    Buffer.from(String(files.get('snapshot.json')).replace('search_handbook', 'delete_handbook')),
  );
  files.delete('trail.json');
  const tampered = test.info().outputPath('tampered.zip');
  writeFileSync(tampered, await zip(files, new Date()));
  expect(verify(tampered, '--public-key', key)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/altered: snapshot.json[^]*removed: trail.json[^]*part "tools"/),
  });

  await viewer.getByRole('link', { name: 'Printable report' }).first().click();
  await expect(viewer.getByRole('heading', { level: 1 })).toHaveText('handbook');
  await expect(viewer.getByText('The trail is left out')).toBeVisible();
  await viewer.evaluate(() => void (window.print = () => void (document.title = 'Printed')));
  await viewer.getByRole('button', { name: 'Print' }).click();
  await expect(viewer).toHaveTitle('Printed');
});

test('a viewer gets the posture report for a period, and it prints without the portal around it', async ({ demo }) => {
  const viewer = await demo.as('viewer');
  await viewer.goto('/posture');
  await viewer.getByRole('link', { name: 'Printable report' }).click();
  await viewer.getByRole('combobox', { name: 'Period' }).selectOption('Last 7 days');
  await expect(viewer).toHaveURL(/from=\d{4}-\d\d-\d\d/);
  await expect(viewer.getByRole('rowheader', { name: /Tool poisoning/ })).toBeVisible();
  await expect(viewer.locator('[aria-busy=true]')).toHaveCount(0);

  await viewer.emulateMedia({ media: 'print' });
  await expect(viewer.getByRole('navigation')).toHaveCount(0);
  await expect(viewer.getByRole('heading', { name: 'By owner' })).toBeVisible();
  await viewer.emulateMedia({ media: null });
});
