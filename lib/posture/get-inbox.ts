import { can, type Actor } from '@/lib/access/permissions';
import { EXPIRY_WARNING } from '@/lib/approvals/expiry-warning';
import { FAILING_SEVERITIES } from '@/lib/audit/model/severity';
import type { FindingFilter } from '@/lib/findings/find-findings';
import { OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { AUDITED_STAGES, DEPLOYED_STAGES, stageName } from '@/lib/inventory/stages';
import { after, now } from '@/lib/platform/clock';
import { db, type Prisma } from '@/lib/platform/db';
import { readSettings } from '@/lib/settings/read-settings';
import {
  decidedRequests,
  expiringExceptions,
  findings,
  heldCalls,
  lapsedSignIns,
  pendingEvidence,
  requests,
  sentBack,
  servers,
  type Listed,
} from './inbox-sections';
import type { Inbox } from './schemas';

type Section = [id: string, title: string, href: string | null, listed: Promise<Listed>];

const audited = { stage: { in: AUDITED_STAGES } };

function findingSection(id: string, title: string, filter: Partial<FindingFilter>): Section {
  const query = { stage: AUDITED_STAGES, status: OPEN_STATUSES, ...filter };
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  return [id, title, `/findings?${search}`, findings({ ownerId: [], serverId: [], ...query })];
}

function ownerSections({ id }: Actor): Section[] {
  const mine = { ...audited, ownerId: id };
  const unasked = { ownerId: id, stage: 'intake', requests: { none: {} }, live: { lastCompleteAt: { not: null } } };
  return [
    findingSection('to-acknowledge', 'Findings to acknowledge', {
      ownerId: [id],
      status: ['open'],
      severity: FAILING_SEVERITIES,
    }),
    findingSection('to-repair', 'Findings to repair', { ownerId: [id], status: ['acknowledged'] }),
    ['sent-back', 'Changes requested', null, sentBack(mine)],
    [
      'to-request',
      'Ready for a first request',
      `/servers?stage=intake&ownerId=${id}`,
      servers(unasked, () => ({ text: 'Audited. See what sandbox needs, then request it.', tab: '/review' })),
    ],
  ];
}

function reviewerSections({ id }: Actor, teamOfOne: boolean): Section[] {
  const independent: Prisma.ServerWhereInput = teamOfOne ? audited : { ...audited, NOT: { ownerHistory: { has: id } } };
  const notMine = teamOfOne ? {} : { OR: [{ requestedById: null }, { requestedById: { not: id } }] };
  return [
    ['held-calls', 'Calls that wait for you', '/held-calls', heldCalls(teamOfOne ? null : id)],
    findingSection('critical', 'Critical findings', { severity: ['critical'] }),
    ['to-review', 'Requests to review', '/requests', requests({ status: 'open', server: independent, ...notMine })],
    ['evidence', 'Evidence to accept', null, pendingEvidence(independent)],
    findingSection('overdue', 'Overdue findings', { overdue: true }),
    [
      'unowned',
      'Servers with no owner',
      `/servers?ownerId=none&stage=${AUDITED_STAGES.join()}`,
      servers({ ...audited, ownerId: null }, ({ live }) => ({ text: live?.target ?? '', tab: '/settings' })),
    ],
  ];
}

function upkeepSections(ownerId: string | undefined): Section[] {
  const lapsing = { expiresAt: { lte: after(now(), EXPIRY_WARNING) } };
  return [
    ['lapsed-sign-ins', 'Sign-ins to connect again', null, lapsedSignIns({ ...audited, ownerId })],
    [
      'incomplete',
      'Audits that could not finish',
      null,
      servers({ ...audited, ownerId, live: { lastRunProblem: { not: null } } }, ({ live }) => ({
        text: live?.lastRunProblem ?? '',
      })),
    ],
    [
      'expiring-approvals',
      'Approvals to renew',
      null,
      servers({ stage: { in: [...DEPLOYED_STAGES] }, ownerId, approval: lapsing }, ({ stage, approval }) => ({
        text: `Its approval for ${stageName(stage)} ${approval && approval.expiresAt <= now() ? 'has expired' : 'expires soon'}.`,
        tab: `/review?stage=${stage}`,
        dueAt: approval?.expiresAt,
      })),
    ],
    [
      'expiring-exceptions',
      'Exceptions about to expire',
      '/exceptions',
      expiringExceptions({ server: audited, ...(ownerId && { OR: [{ ownerId }, { server: { ownerId } }] }) }),
    ],
  ];
}

export async function getInbox(actor: Actor): Promise<Inbox> {
  // By role alone: a read-only token sees what awaits its person.
  const person = { ...actor, token: null };
  const reviews = can(person, 'stages:decide');
  const owns = can(person, 'servers:edit');
  const { teamOfOne } = await readSettings();
  const sections = await Promise.all(
    [
      ...(reviews ? reviewerSections(actor, teamOfOne) : []),
      ...(owns ? [...ownerSections(actor), ...upkeepSections(reviews ? undefined : actor.id)] : []),
    ].map(async ([id, title, href, listed]) => ({ id, title, href, ...(await listed) })),
  );
  const [decided, serverCount, people, approvals] = await Promise.all([
    owns ? decidedRequests(actor.id) : [],
    db().server.count(),
    db().user.count(),
    db().approval.count(),
  ]);
  return {
    sections: sections.filter(({ total }) => total > 0),
    decided,
    gettingStarted: { servers: serverCount, people, approvals },
  };
}
