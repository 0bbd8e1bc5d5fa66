import { z } from 'zod';
import { portalBaselineSchema, type PortalBaseline } from '@/lib/audit/gate/schemas';
import type { Settings } from '@/lib/audit/model/launch';
import { renderJson } from '@/lib/audit/report/json';
import type { Problem, Report } from '@/lib/audit/report/report';
import { fromReported } from '@/lib/audit/report/reported-snapshot';
import { VERDICT_WORDS, verdictOf } from '@/lib/audit/report/summary';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { tell } from '../io/output';
import type { AskPortal } from './portal-client';
import type { HeldTarget, Standard } from './standard';
import type { Target } from './targets';

const namedSchema = z.object({ items: z.array(z.object({ id: z.string(), name: z.string() })) });

async function approvalOf(name: string, ask: AskPortal): Promise<PortalBaseline> {
  const { items } = await ask(`/servers?name=${encodeURIComponent(name)}`, namedSchema);
  const server = items.find((item) => item.name === name);
  if (server) return ask(`/servers/${encodeURIComponent(server.id)}/baseline`, portalBaselineSchema);
  throw new AppError('not-found', `The portal has no server called "${name}". Give its name there with --server.`);
}

/** The portal holds the record of scopes and controls. What the command does not state is taken to be as approved. */
function withRecord({ source, ...stated }: Settings, approved: Settings): Settings {
  const given = Object.entries(stated).filter(([, value]) => value.length > 0);
  return { ...approved, ...Object.fromEntries(given), source };
}

function heldTo(baseline: PortalBaseline, target: Target): HeldTarget {
  const { footprint, traits, declaredPrograms, exceptions } = baseline;
  const snapshot = fromReported(baseline.snapshot);
  return {
    ...target,
    subject: { ...target.subject, settings: withRecord(target.subject.settings, snapshot.settings) },
    approved: { snapshot, footprint: footprint ?? undefined, traits: traits ?? undefined, declaredPrograms },
    gate: { exceptions, now: now() },
  };
}

function problemsOf({ server, approval }: PortalBaseline): Problem[] {
  const problem = (message: string): Problem[] => [{ entry: server.name, message }];
  if (approval.expired) return problem('Its approval has expired. Have it re-approved in the portal.');
  return ['suspended', 'rejected', 'retired'].includes(server.stage) ? problem(`It is ${server.stage}.`) : [];
}

async function upload({ server }: PortalBaseline, report: Report, ask: AskPortal): Promise<void> {
  const file = { name: 'gatehouse-report.json', base64: Buffer.from(renderJson(report)).toString('base64') };
  const title = `Release gate: ${VERDICT_WORDS[verdictOf(report)].toLowerCase()}`;
  await ask(`/servers/${encodeURIComponent(server.id)}/evidence`, z.object({}), { title, rows: [], file });
  tell(`${server.name}: the report is in the portal, as evidence.`);
}

export async function compareWithPortal(
  targets: readonly Target[],
  ask: AskPortal,
  flags: { server?: string; upload?: boolean },
): Promise<Standard> {
  if (flags.server !== undefined && targets.length > 1) {
    throw new AppError('invalid', '--server names one server, and the targets hold several. Audit them one by one.');
  }
  const held: { target: HeldTarget; baseline: PortalBaseline }[] = [];
  for (const target of targets) {
    const baseline = await approvalOf(flags.server ?? target.subject.name, ask);
    held.push({ target: heldTo(baseline, target), baseline });
  }
  return {
    targets: held.map(({ target }) => target),
    warnings: [],
    problems: held.flatMap(({ baseline }) => problemsOf(baseline)),
    async record(_audited, report) {
      for (const [at, { baseline }] of flags.upload ? held.entries() : []) {
        await upload(baseline, { ...report, servers: report.servers.slice(at, at + 1) }, ask);
      }
    },
  };
}
