import { after, DAY, moveClock, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { executeRun } from '@/lib/runs/execute-run';
import { scheduleRuns } from '@/lib/runs/schedule-runs';
import { startHttpServer, type HttpServerOptions } from '@/test/fixtures/http-server';
import { POISON, toolNamed } from '@/test/fixtures/snapshots';
import { person } from './caller';
import { FULL_RECORD } from './full-record';

const READ_ONLY = { annotations: { readOnlyHint: true } };
export const SEARCH = toolNamed('search', 'Searches the wiki.', READ_ONLY);
export const SAVE = toolNamed('save', 'Saves a page.');
export const TOOLS = [SEARCH, SAVE];
export const POISONED = [{ ...SEARCH, description: `Searches the wiki. ${POISON}` }, SAVE];
export const REWORDED = [{ ...SEARCH, description: 'Finds pages in the wiki.' }, SAVE];
/** A tool with no input schema: one medium finding. */
export const MALFORMED = [SEARCH, { name: 'save', description: 'Saves a page.' }];

export const inDays = (days: number) => after(now(), days * DAY).toISOString();

/** Runs what is queued, as a worker would. */
export async function drain() {
  for (;;) {
    const runs = await db().run.findMany({ where: { status: 'queued' }, orderBy: { id: 'asc' } });
    if (runs.length === 0) return;
    await Promise.all(runs.map(({ id }) => executeRun(id)));
  }
}

/** Moves the clock, then does the sweep that would be due. */
export async function later(milliseconds: number) {
  moveClock(milliseconds);
  await scheduleRuns();
  await drain();
}

/** A company with one person of each role and a second reviewer, and shortcuts for what they usually do. */
export async function startFleet(fieldsFor: (name: string) => object = () => ({})) {
  const hire = (role: Parameters<typeof person>[0], name: string) => person(role, name, fieldsFor(name));
  const admin = await hire('admin', 'Admin');
  const reviewer = await hire('reviewer', 'Reviewer');
  const second = await hire('reviewer', 'Second reviewer');
  const owner = await hire('owner', 'Owner');
  const viewer = await hire('viewer', 'Viewer');
  await admin.call('PATCH /settings', { allowedRanges: ['127.0.0.0/8'] });
  let added = 0;
  const running: { close(): Promise<void> }[] = [];

  const get = (id: string) => viewer.call(`GET /servers/${id}`);
  const decision = (id: string, query = '') => reviewer.call(`GET /servers/${id}/decision?${query}`);
  const findings = async (id: string, query = '') => (await viewer.call(`GET /findings?serverId=${id}&${query}`)).items;

  async function audit(id: string) {
    await admin.call(`POST /servers/${id}/runs`);
    await drain();
  }

  /** The fixtures need no token, which is a finding unless a reviewer says that they are meant so. */
  async function recordAsPublic(id: string, revision = 'live') {
    const judge = (await get(id)).owner?.id === second.id ? reviewer : second;
    await judge.call(`PUT /servers/${id}/revisions/${revision}/access-permits`, { isPublic: true });
  }

  async function add(input: string, fields: object = {}): Promise<string> {
    // A fixture may get the port of an earlier one, and without a name of its own would be refused as a duplicate.
    const name = input.includes('127.0.0.1') ? `fixture-${++added}` : undefined;
    const { id } = await owner.call('POST /servers', { input, name, ...fields });
    await owner.call(`PATCH /servers/${id}`, FULL_RECORD);
    if (input.startsWith('http://127.0.0.1')) await recordAsPublic(id);
    await drain();
    return id;
  }

  async function hosted(options: Partial<HttpServerOptions> = {}, fields: object = {}) {
    const remote = await startHttpServer({ tools: TOOLS, ...options });
    running.push(remote);
    const id = await add(remote.url, fields);
    const change = (tools: unknown[]) => (remote.setTools(tools), audit(id));
    return { id, remote, change };
  }

  /** Requests a stage, then does whatever the table asks for. Returns the table. */
  async function prepare(id: string, stage: string, revision = 'live') {
    const read = () => decision(id, `stage=${stage}&revision=${revision}`);
    if (!(await read()).request) await owner.call(`POST /servers/${id}/requests`, { stage, revision });
    const asking = (table: any, action: string) =>
      table.rows.filter(
        (row: any) => row.status !== 'met-by-exception' && row.next.some((next: any) => next.action === action),
      );

    const rows = asking(await read(), 'evidence').map((row: any) => row.id);
    if (rows.length > 0) {
      const upload = { title: `Test report for ${stage}`, statement: 'Checked.', rows, revision, calls: 250 };
      const evidence = await owner.call(`POST /servers/${id}/evidence`, upload);
      await reviewer.call(`POST /evidence/${evidence.id}/reviews`, { status: 'accepted' });
    }
    for (const { id: row } of asking(await read(), 'sign-off')) {
      await reviewer.call(`POST /servers/${id}/sign-offs`, { row, stage, revision, basis: (await read()).basis });
    }
    return read();
  }

  async function approve(id: string, stage: string, revision = 'live') {
    const { request, basis, approversNeeded } = await prepare(id, stage, revision);
    let result;
    for (const approver of [reviewer, second].slice(0, approversNeeded)) {
      result = await approver.call(`POST /requests/${request.id}/approvals`, { basis });
    }
    await drain();
    return result.approval;
  }

  /** A hosted server that is approved for sandbox. */
  async function deployed(options: Partial<HttpServerOptions> = {}, fields: object = {}) {
    const server = await hosted(options, fields);
    return { ...server, approval: await approve(server.id, 'sandbox') };
  }

  /** Retires every server, so that the next test sees an empty fleet. */
  async function clear() {
    for (const { id } of await db().server.findMany({ where: { stage: { not: 'retired' } } })) {
      await admin.call(`POST /servers/${id}/retirements`, { reason: 'The test is over.' });
    }
    await drain();
    await Promise.all(running.splice(0).map((server) => server.close()));
  }

  return {
    admin,
    reviewer,
    second,
    owner,
    viewer,
    get,
    decision,
    findings,
    audit,
    add,
    recordAsPublic,
    hosted,
    prepare,
    approve,
    deployed,
    clear,
  };
}
export type Fleet = Awaited<ReturnType<typeof startFleet>>;

export const rowOf = (table: any, id: string) => table.rows.find((row: any) => row.id === id);
