import { adoptServers } from '@/lib/approvals/adopt-servers';
import { approveRequest } from '@/lib/approvals/approve-request';
import { rejectRequest } from '@/lib/approvals/decline-request';
import { getDecision } from '@/lib/approvals/get-decision';
import { requestStage } from '@/lib/approvals/request-stage';
import type { Decision } from '@/lib/approvals/schemas';
import { signOffRow } from '@/lib/approvals/sign-off-row';
import type { NextAction } from '@/lib/approvals/table/schemas';
import { FAILING_SEVERITIES } from '@/lib/audit/model/severity';
import { addEvidence } from '@/lib/evidence/add-evidence';
import { reviewEvidence } from '@/lib/evidence/review-evidence';
import { acknowledgeFinding } from '@/lib/findings/answer-finding';
import { acceptFinding } from '@/lib/findings/triage-finding';
import { setGatewayCredential } from '@/lib/gateway/credentials/set-credential';
import { addServer } from '@/lib/inventory/add-servers';
import { editServer } from '@/lib/inventory/edit-server';
import type { DeployedStage } from '@/lib/inventory/stages';
import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import type { RowId } from '@/lib/policy/rows';
import { executeRun } from '@/lib/runs/execute-run';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { changeSample } from '../change-sample';
import { auditKey, gatewayKey, KEY_HEADER, sampleUrl } from '../samples/access';
import type { Quirk, SampleName } from '../samples/fleet';
import { readDemoState, writeDemoState } from '../state';
import { recordOf, STATEMENTS } from './paperwork';
import type { People } from './people';

const EXCEPTION_LASTS = 60 * DAY;

/** Runs what is queued, as a worker would, since a worker's clock is not the moved one. */
export async function runQueuedAudits(): Promise<void> {
  const runs = await db().run.findMany({ where: { status: 'queued' }, select: { id: true } });
  if (runs.length === 0) return;
  await Promise.all(runs.map(({ id }) => executeRun(id)));
  await runQueuedAudits();
}

async function idOf(name: SampleName): Promise<string> {
  return found((await readDemoState(db())).samples[name], 'sample server').serverId;
}

function rowsAwaiting({ rows }: Decision, action: NextAction): RowId[] {
  return rows.filter(({ next }) => next.some((step) => step.action === action)).map(({ id }) => id);
}

/** What the sample company's people do, each through the use case that the portal calls. */
export class Company {
  constructor(readonly people: People) {}

  private table(id: string, stage: DeployedStage): Promise<Decision> {
    return getDecision(this.people.reviewer, id, { stage, revision: 'live' });
  }

  async add(name: SampleName, quirks: Quirk[] = []): Promise<void> {
    const { owner, reviewer } = this.people;
    const { port, samples } = await readDemoState(db());
    const [url, headers] = [sampleUrl(port, name), { [KEY_HEADER]: auditKey(name, 0) }];
    const config = (sent: object): string => JSON.stringify({ mcpServers: { [name]: { url, headers: sent } } });
    const given = quirks.includes('leaked-key')
      ? { input: config(headers) }
      : { input: config({ [KEY_HEADER]: '${API_KEY}' }), credentials: { headers } };
    const serverId = await addServer(owner, { name, ...given });
    await writeDemoState(db(), { port, samples: { ...samples, [name]: { serverId, quirks, rotations: 0 } } });
    await editServer(owner, serverId, recordOf(name));
    const values = [{ location: 'headers' as const, name: KEY_HEADER, value: gatewayKey(name) }];
    await setGatewayCredential(reviewer, serverId, 'shared', { method: 'values', values });
    await runQueuedAudits();
  }

  /** The owner asks for a stage with the evidence that it needs, and the reviewer accepts that evidence. */
  async request(name: SampleName, stage: DeployedStage, note: string): Promise<string> {
    const { owner, reviewer } = this.people;
    const id = await idOf(name);
    for (const row of rowsAwaiting(await this.table(id, stage), 'evidence')) {
      const { title, text } = found(STATEMENTS[row], `sample evidence for ${row}`);
      const statement = `Sample evidence, written for the demo.\n\n${text}`;
      const evidence = await addEvidence(owner, id, { title, statement, rows: [row], revision: 'live' });
      await reviewEvidence(reviewer, evidence.id, { status: 'accepted', note: '' });
    }
    return (await requestStage(owner, id, { stage, revision: 'live', note })).id;
  }

  async promote(name: SampleName, stage: DeployedStage, note: string): Promise<void> {
    const { reviewer, admin } = this.people;
    const [id, requestId] = [await idOf(name), await this.request(name, stage, note)];
    let table = await this.table(id, stage);
    for (const row of rowsAwaiting(table, 'sign-off')) {
      await signOffRow(reviewer, id, { row, stage, revision: 'live', basis: table.basis, note: '' });
      table = await this.table(id, stage);
    }
    for (const approver of [reviewer, admin].slice(0, table.approversNeeded)) {
      await approveRequest(approver, requestId, { basis: table.basis, note: '' });
    }
  }

  async reject(name: SampleName, note: string, reason: string): Promise<void> {
    await rejectRequest(this.people.reviewer, await this.request(name, 'sandbox', note), reason);
  }

  async adopt(name: SampleName, stage: DeployedStage, reason: string): Promise<void> {
    await adoptServers(this.people.reviewer, { serverIds: [await idOf(name)], stage, reason });
  }

  /** The vendor changes the server, and the next audit sees it. */
  async change(name: SampleName, quirk: Quirk, present: boolean): Promise<void> {
    await doWork(GATEHOUSE, (work) => changeSample(work, name, [quirk], present));
    await runQueuedAudits();
  }

  async acceptRisk(name: SampleName, rule: string, reason: string): Promise<void> {
    const { owner, reviewer } = this.people;
    const terms = { ownerId: owner.id, reason, expiresAt: after(now(), EXCEPTION_LASTS).toISOString() };
    for (const { id, evidenceDigest } of await db().finding.findMany({ where: { serverId: await idOf(name), rule } })) {
      await acceptFinding(reviewer, id, { ...terms, evidenceDigest });
    }
  }

  async acknowledge(name: SampleName, note: string): Promise<void> {
    const where = { serverId: await idOf(name), status: 'open', severity: { in: FAILING_SEVERITIES } };
    for (const { id } of await db().finding.findMany({ where })) await acknowledgeFinding(this.people.owner, id, note);
  }
}
