import type { DecidedFinding } from '@/lib/approvals/decision-state';
import { isSatisfied } from '@/lib/approvals/table/schemas';
import { markup, type Markup } from '@/lib/audit/report/html/markup';
import { badge, changeView, evidenceView } from '@/lib/audit/report/html/render-html';
import { groupBy } from '@/lib/audit/snapshot/json';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { stageName } from '@/lib/inventory/stages';
import { storable } from '@/lib/platform/fields';
import { ROWS } from '@/lib/policy/rows';
import { labelOfEvent } from '@/lib/trail/events';
import type { Contents, PackEvent, PackEvidence } from '../contents';
import { FILES } from '../format';
import { facts, inWords, moment, section, soft, status, table, type Cell } from './parts';

/** Paper shows this many of each. The archive's other files have them all. */
const SHOWN = { findings: 100, changes: 50, tools: 200, events: 50 };
const MAX_TEXT = 400;
const OUTCOMES = {
  pass: 'passed',
  fail: 'failed',
  error: 'errored',
  skipped: 'skipped',
  'not-applicable': 'did not apply',
};
/** The fields of a payload that say most about its event. */
const TELLING = ['stage', 'status', 'row', 'rule', 'tool', 'title', 'target', 'reason', 'note'];

function rest(all: unknown[], shown: number, file: string): Cell {
  return all.length > shown && soft(`${all.length - shown} more are in the archive’s ${file}.`);
}

function tableSection({ table: decided }: Contents): Cell {
  if (!decided) return null;
  const { stage, verdict, policyVersion, rows } = decided;
  const unmetFirst = rows.toSorted((a, b) => Number(isSatisfied(a.status)) - Number(isSatisfied(b.status)));
  return section(
    'Decision table',
    markup`<p>For ${stageName(stage)}, under policy version ${policyVersion}, the table said <strong>${inWords(verdict).toLowerCase()}</strong>.</p>`,
    table(
      ['Status', 'Criterion'],
      unmetFirst.map(({ title, detail, links, ...row }) => [
        status(row.status),
        markup`<strong>${title}</strong>${soft(detail)}${links.map(({ type, name }) => soft(`${inWords(type)}: ${name}`))}`,
      ]),
    ),
  );
}

function changesSection({ changes }: Contents): Cell {
  return (
    changes.length > 0 &&
    section(
      'Changes since the approval before',
      changes.slice(0, SHOWN.changes).map((change) => markup`<article>${changeView(change)}</article>`),
      rest(changes, SHOWN.changes, FILES.results),
    )
  );
}

function findingView({ severity, message, rule, confidence, owasp, evidence, ...finding }: DecidedFinding): Markup {
  return markup`<article><h3>${status(severity)} ${message}</h3>
${soft([inWords(finding.status), rule, `confidence: ${confidence}`, ...owasp].join(' · '))}
${evidenceView(evidence)}</article>\n`;
}

function findingsSection({ findings, audit }: Contents): Cell {
  return section(
    'Findings',
    findings.length === 0 && markup`<p>${audit ? 'None was unresolved.' : 'None is on record.'}</p>`,
    findings.slice(0, SHOWN.findings).map(findingView),
    rest(findings, SHOWN.findings, FILES.results),
  );
}

function checksSection({ checks, audit }: Contents): Cell {
  if (!audit) return section('Audit results', markup`<p>No audit from before the decision is on record.</p>`);
  const tally = Object.entries(OUTCOMES).flatMap(([outcome, word]) => {
    const count = checks.filter((check) => check.outcome === outcome).length;
    return count > 0 ? `${count} ${word}` : [];
  });
  // Dozens of rules often share one reason, such as a server that did not answer.
  const notable = checks.filter(({ outcome }) => outcome !== 'pass' && outcome !== 'not-applicable');
  const alike = groupBy(notable, ({ outcome, reason }) => `${outcome} ${reason}`);
  return section(
    'Audit results',
    markup`<p>The audit of ${moment(audit.finishedAt)} had ${counted(checks.length, 'check')}: ${tally.join(', ')}.</p>`,
    audit.problem && markup`<p>It was incomplete: ${shorten(audit.problem, MAX_TEXT)}</p>`,
    table(
      ['Outcome', 'Rules'],
      [...alike.values()].map((group) => [
        group[0] && status(group[0].outcome),
        markup`<code>${group.map(({ rule }) => rule).join(', ')}</code>${soft(shorten(group[0]?.reason ?? '', MAX_TEXT))}`,
      ]),
    ),
  );
}

function exceptionsSection({ exceptions }: Contents): Cell {
  return section(
    'Exceptions',
    exceptions.length === 0 && markup`<p>None was in force.</p>`,
    table(
      ['Until', 'Accepted risk'],
      exceptions.map(({ expiresAt, finding, row, reason, owner, grantedByName, createdAt }) => [
        expiresAt.slice(0, 10),
        markup`<strong>${finding?.name ?? (row && ROWS[row].title)}</strong><p class="prose">${reason}</p>
${soft(`Owned by ${owner.name}. Granted by ${grantedByName} on ${createdAt.slice(0, 10)}.`)}`,
      ]),
    ),
  );
}

function snapshotSection({ snapshot, decision: { terms } }: Contents): Cell {
  if (!snapshot) return null;
  const { digest, artifact, listing, settings, catalogue } = snapshot;
  const tools = toolsOf(catalogue);
  const allowed = new Set(terms?.allowedTools);
  const permit = (name: string): Cell => terms && status(allowed.has(storable(name)) ? 'allowed' : 'not-allowed');
  return section(
    'Snapshot and tools',
    facts({
      Digest: markup`<code>${digest}</code>`,
      Artifact: artifact && markup`${artifact.name} ${artifact.version} <code>${artifact.hash}</code>`,
      Listed: `${listing.origin === 'live' ? 'Live' : 'From a saved catalogue'}${listing.complete ? '' : ', and only in part'}`,
      Scopes: settings.scopes.join(', '),
      Destinations: settings.destinations.join(', '),
      Tools: String(tools.length),
    }),
    table(
      ['Tool', 'Description'],
      tools
        .slice(0, SHOWN.tools)
        .map(({ name, readOnly, description }) => [
          markup`<code>${shorten(name, MAX_TEXT)}</code> ${permit(name)} ${readOnly && badge('info', 'Read-only')}`,
          shorten(description, MAX_TEXT),
        ]),
      'wide',
    ),
    rest(tools, SHOWN.tools, FILES.snapshot),
  );
}

function evidenceRow({ title, cited, kind, addedByName, reviewedByName, ...item }: PackEvidence): Cell[] {
  const review = reviewedByName ? `, ${item.status} by ${reviewedByName}` : '';
  const absence = item.removedAt
    ? `Content removed by retention on ${item.removedAt.slice(0, 10)}`
    : 'Content left out';
  return [
    status(kind === 'run' ? 'audit-output' : item.status),
    markup`<strong>${title}</strong> ${cited && badge('info', 'Cited by the table')}
${soft(`Added by ${addedByName} on ${item.createdAt.slice(0, 10)}${review}. ${item.reviewNote}`)}
${soft(markup`<code>${item.path ?? absence}</code><br><code>${item.hash}</code>`)}`,
  ];
}

function evidenceSection({ evidence }: Contents): Cell {
  if (!evidence) return null;
  return section(
    'Evidence',
    table(['Status', 'Evidence'], evidence.map(evidenceRow)) ?? markup`<p>There was none.</p>`,
  );
}

function eventRow({ at, type, actorName, payload }: PackEvent): Cell[] {
  const details = TELLING.map((field) => payload?.[field]).filter((value) => typeof value === 'string' && value);
  return [
    markup`<span class="soft">${moment(at)}</span>`,
    markup`<strong>${actorName}</strong> · ${labelOfEvent(type)}
<span class="soft">${payload ? shorten(details.join(' · '), MAX_TEXT) : 'Details erased'}</span>`,
  ];
}

function trailSection({ trail }: Contents): Cell {
  if (!trail) return null;
  const shown = trail.slice(-SHOWN.events);
  return section(
    'Trail',
    markup`<p>The server’s ${shown.length < trail.length && 'last '}${counted(shown.length, 'event')} up to the decision.</p>`,
    table(['Time', 'Event'], shown.map(eventRow)),
    rest(trail, SHOWN.events, FILES.trail),
  );
}

export const SECTIONS = [
  tableSection,
  changesSection,
  findingsSection,
  exceptionsSection,
  checksSection,
  snapshotSection,
  evidenceSection,
  trailSection,
];
