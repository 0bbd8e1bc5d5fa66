import { approvalSummary, isServed, REQUEST_INCLUDE, requestView } from '@/lib/approvals/views';
import { listingNetworkOf } from '@/lib/behaviour/listing-network';
import { provenOutcomes } from '@/lib/behaviour/proven-outcomes';
import { countOpenFindings } from '@/lib/findings/count-findings';
import { isoOrNull } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { latestRuns } from '@/lib/runs/list-runs';
import type { Check } from '@/lib/runs/schemas';
import { slotsOf } from './credentials';
import type { ServerKind } from './kinds';
import { isEditable, loadServer, settingsOf, type LoadedRevision, type LoadedServer } from './load-server';
import { identitiesSchema, type RevisionView, type ServerView } from './schemas';
import type { Stage } from './stages';
import { summarizer } from './summarize';
import { worksheetSchema } from './worksheet';

async function revisionView(server: LoadedServer, revision: LoadedRevision): Promise<RevisionView> {
  const where = { revisionId: revision.id };
  const [stored, results, findingsOf, editable] = await Promise.all([
    db().credential.findMany({ where, omit: { ciphertext: true } }),
    db().result.findMany({ where, orderBy: { rule: 'asc' } }),
    countOpenFindings([revision.id]),
    isEditable(db(), server, revision.id),
  ]);
  const settings = settingsOf(revision);
  const { snapshot } = revision;
  return {
    id: revision.id,
    number: revision.number,
    kind: revision.kind as ServerKind,
    target: revision.target,
    settings,
    programs: revision.programs,
    listingNetwork: listingNetworkOf(revision),
    provenOutcomes: revision.behaviourSummary ? await provenOutcomes(db(), revision.id) : [],
    epoch: revision.epoch,
    editable,
    credentials: slotsOf(settings).map((slot) => {
      const row = stored.find(({ location, name }) => location === slot.location && name === slot.name);
      return { ...slot, stored: Boolean(row), exposed: Boolean(row?.exposure) };
    }),
    savedCatalogueAt: isoOrNull(revision.savedCatalogueAt),
    snapshot: snapshot && { id: snapshot.id, digest: snapshot.digest, toolCount: snapshot.toolCount },
    results: results.map(({ rule, suite, outcome, reason }) => ({ rule, suite, outcome, reason }) as Check),
    findings: findingsOf(revision.id),
    ...(await latestRuns(revision.id)),
    createdAt: revision.createdAt.toISOString(),
  };
}

async function assemble(server: LoadedServer): Promise<ServerView> {
  const [summarize, live, candidate, request] = await Promise.all([
    summarizer([server]),
    revisionView(server, server.live),
    server.candidate && revisionView(server, server.candidate),
    db().stageRequest.findFirst({ where: { serverId: server.id }, include: REQUEST_INCLUDE, orderBy: { id: 'desc' } }),
  ]);
  const { description, publisher, incidentContact, rollbackSteps, deployedBy, changeNotice, version } = server;
  return {
    ...summarize(server),
    ...{ description, publisher, incidentContact, rollbackSteps, deployedBy, changeNotice, version },
    identities: identitiesSchema.parse(server.identities),
    worksheet: worksheetSchema.parse(server.worksheet),
    stageSince: server.stageSince.toISOString(),
    suspendedFrom: server.suspendedFrom as Stage | null,
    served: isServed(server),
    live,
    candidate,
    approval: server.approval && approvalSummary(server.approval, server.approvalId),
    lastRequest: request && requestView(request),
    createdAt: server.createdAt.toISOString(),
  };
}

export async function getServer(id: string): Promise<ServerView> {
  const server = await loadServer(db(), id);
  const view = await assemble(server);
  // A run that ended between these reads would show as finished beside the snapshot from before it.
  const torn = (['live', 'candidate'] as const).some(
    (choice) => (view[choice]?.lastRun?.finishedAt ?? '') > (isoOrNull(server[choice]?.lastRunAt) ?? ''),
  );
  return torn ? assemble(await loadServer(db(), id)) : view;
}
