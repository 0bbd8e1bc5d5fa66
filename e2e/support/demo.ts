import { test as base, expect, type Page } from '@playwright/test';
import type { Role } from '@/lib/access/permissions';
import type { SampleName } from '@/lib/demo/samples/fleet';
import type { Demo } from '@/lib/demo/schemas';
import { call, launch } from './portal';

export interface RunningDemo extends Omit<Awaited<ReturnType<typeof launch>>, 'stop'> {
  /** That role's page, which signs in on first use and is then shared. */
  as(role: Role): Promise<Page>;
  /** The id of a sample server. */
  idOf(name: SampleName): Promise<string>;
}

/**
 * `demo` is started once for each worker, and every spec file that the worker runs shares it. What one test changes the
 * next one finds, so only demo.spec.ts decides the waiting requests and repairs the faults.
 */
export const test = base.extend<{ noPageErrors: undefined }, { demo: RunningDemo }>({
  demo: [
    async ({ browser }, provide) => {
      const { stop, ...gatehouse } = await launch(browser, ['--demo']);
      const pages: Partial<Record<Role, Promise<Page>>> = {};

      async function signIn(role: Role): Promise<Page> {
        const page = await gatehouse.stranger();
        await page.goto('/sign-in');
        await page.getByRole('button', { name: `Continue as ${role}` }).click();
        await expect(page.getByRole('link', { name: 'Demo guide' })).toBeVisible();
        return page;
      }
      const as = (role: Role) => (pages[role] ??= signIn(role));

      async function idOf(name: SampleName): Promise<string> {
        const { samples }: Demo = await call(await as('viewer'), 'GET /demo');
        return samples.find((sample) => sample.name === name)!.server.id;
      }

      await provide({ ...gatehouse, as, idOf });
      await stop();
    },
    { scope: 'worker', timeout: 300_000 },
  ],
  noPageErrors: [
    async ({ demo }, provide) => {
      await provide(undefined);
      expect([...demo.pageErrors.splice(0), ...demo.violations.splice(0)]).toEqual([]);
    },
    { auto: true },
  ],
});
