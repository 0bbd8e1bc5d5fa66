import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Behaviour } from '@/lib/audit/model/behaviour';
import { isDeclared, isDeclaredProgram } from '@/lib/audit/model/declared';
import { boundedName } from '@/lib/audit/suites/bounded-name';
import { recordViewing } from '@/lib/evidence/read-evidence';
import { STANDING_STATUSES } from '@/lib/findings/lifecycle';
import {
  loadServer,
  revisionOf,
  settingsOf,
  type LoadedRevision,
  type LoadedServer,
} from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { db } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { toPage } from '@/lib/platform/paging';
import { growthOf } from './approved-footprint';
import { concernsStep, quotesStep, runtimeFindings } from './quoted-steps';
import { readBehaviour } from './read-behaviour';
import { STEP_KINDS, type BehaviourView, type Reach, type stepPageSchema, type stepQuerySchema } from './schemas';
import { kindsOf } from './step-kinds';
import { currentSummaryOf, summaryOf } from './summary';

const STANDING = { status: { in: STANDING_STATUSES } };

/** It holds results, logs and sample arguments, so it is as restricted as evidence. */
async function open(
  { actor, id, revision: choice }: Target,
  part: 'behaviour' | 'steps',
): Promise<{ server: LoadedServer; revision: LoadedRevision; behaviour: Behaviour | null }> {
  const server = await loadServer(db(), id);
  authorize(actor, 'evidence:read', server);
  const revision = revisionOf(server, choice);
  const behaviour = await readBehaviour(db(), revision.id);
  if (behaviour) await recordViewing(actor, revision, part);
  return { server, revision, behaviour };
}

/** The undeclared first, then the declared that were seen, then those that were not. */
function compare(
  { observed, declared, added }: Record<'observed' | 'declared' | 'added', string[]>,
  covers: (name: string, declared: string[]) => boolean,
): Reach[] {
  const seen = observed.map((name) => ({
    ...{ name, observed: true },
    declared: covers(name, declared),
    newSinceApproval: added.includes(name),
  }));
  const unseen = declared
    .filter((entry) => !observed.some((name) => covers(name, [entry])))
    .map((name) => ({ name, observed: false, declared: true, newSinceApproval: false }));
  return [...seen.sort((a, b) => Number(a.declared) - Number(b.declared)), ...unseen];
}

export async function getBehaviour(target: Target): Promise<BehaviourView> {
  const { server, revision, behaviour } = await open(target, 'behaviour');
  const summary = summaryOf(revision);
  const problem = revision.behaviourProblem;
  if (!behaviour || !summary) return { problem, test: null };

  const { observedAt, calls, footprint } = summary;
  const { steps, tools, allowedFolders } = behaviour;
  const growth = growthOf(revision, server.approval);
  const findings = await runtimeFindings(db(), { revisionId: revision.id, ...STANDING });
  const test = {
    ...{ observedAt, calls, allowedFolders },
    current: currentSummaryOf(revision) !== null,
    probes: steps.filter(({ call }) => call?.probe).length,
    decoySteps: steps.filter((step) => kindsOf(step).has('decoy')).length,
    destinations: compare(
      { observed: footprint.destinations, declared: settingsOf(revision).destinations, added: growth.destinations },
      isDeclared,
    ),
    programs: compare(
      { observed: footprint.programs, declared: revision.programs, added: growth.programs },
      isDeclaredProgram,
    ),
    tools: tools.map((depth) => {
      const name = storable(boundedName(depth.tool));
      return { ...depth, findings: findings.filter(({ tool }) => tool === name).map(({ ref }) => ref) };
    }),
  };
  return { problem, test };
}

export async function listSteps(
  target: Target,
  query: z.output<typeof stepQuerySchema>,
): Promise<z.output<typeof stepPageSchema>> {
  const { revision, behaviour } = await open(target, 'steps');
  const { tool, phase, kind, findingId, cursor } = query;
  const findings = await runtimeFindings(db(), { revisionId: revision.id, ...STANDING });
  let rows = (behaviour?.steps ?? []).flatMap((step, index) => {
    if ((tool !== undefined && step.call?.tool !== tool) || (phase && step.phase !== phase)) return [];
    const quoting = findings.filter(quotesStep(step)).map(({ ref }) => ref);
    const kinds = kindsOf(step);
    if (quoting.length > 0) kinds.add('finding').add('active');
    return { id: String(index + 1), step, kinds, quoting };
  });
  if (findingId) {
    const asked = await runtimeFindings(db(), { id: findingId, serverId: target.id });
    const exact = rows.filter(({ step }) => asked.some(quotesStep(step)));
    rows = exact.length > 0 ? exact : rows.filter(({ step }) => asked.some(concernsStep(step)));
  }

  const counts = STEP_KINDS.map((one) => [one, rows.filter(({ kinds }) => kinds.has(one)).length]);
  const matching = rows.filter(({ kinds }) => !kind || kinds.has(kind));
  const rest = matching.filter(({ id }) => Number(id) >= (Number(cursor) || 0));
  const page = toPage(rest, matching.length, query, ({ id, step, quoting }) => ({ id, ...step, findings: quoting }));
  return { ...page, facets: { kind: { all: rows.length, ...Object.fromEntries(counts) } } };
}
