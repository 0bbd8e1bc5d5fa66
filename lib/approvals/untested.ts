import { toolsOf } from '@/lib/audit/snapshot/tools';
import { ruleById } from '@/lib/audit/suites/registry';
import { counted } from '@/lib/audit/text/shorten';
import { isHosted, runsLocally } from '@/lib/inventory/kinds';
import { rung } from '@/lib/inventory/stages';
import { storable } from '@/lib/platform/fields';
import { SOURCE_TITLES } from '@/lib/platform/outside-sources';
import { ROW_IDS, ROWS } from '@/lib/policy/rows';
import { isTurnedOff, partJudgedBy } from '@/lib/supply-chain/summarise';
import { PART_TITLES } from '@/lib/supply-chain/summary';
import { UNTESTED_GROUPS, type Untested, type UntestedGroup } from './schemas';
import type { Facts } from './table/facts';
import { freshTest } from './table/observed';
import type { TableRow } from './table/schemas';
import { isUnknown } from './table/supply-chain';

export interface Coverage {
  facts: Facts;
  rows: TableRow[];
  results: { rule: string; outcome: string; reason: string | null; exhaustive: boolean }[];
  /** Why the last audit gave no test in the sandbox. */
  behaviourProblem: string | null;
}

type Gap = Omit<Untested, 'group'>;

const gap = (summary: string, reason: string, names: string[] = []): Gap => ({ summary, reason, names });

const titleOf = ({ rule }: { rule: string }): string => ruleById(rule)?.doc.title ?? rule;
const reasonsOf = (results: Coverage['results']): string[] => [...new Set(results.map(({ reason }) => reason ?? ''))];

function checks({ facts: { snapshot, audit, inspection }, results }: Coverage): Gap[] {
  if (results.length === 0) return [gap('Nothing has been checked', audit.problem ?? 'No audit has ended yet.')];
  const toldUnderCode = (rule: string): boolean =>
    inspection?.parts.some((entry) => isUnknown(entry) && entry.part === partJudgedBy(rule)) ?? false;
  // A failure outlives a later run that could not check it, and then carries that run's reason.
  const unfinished = results.filter(
    ({ rule, outcome, reason, exhaustive }) =>
      outcome !== 'not-applicable' && !exhaustive && reason !== null && !toldUnderCode(rule),
  );
  const summary = `${counted(unfinished.length, 'check')} did not finish`;
  const gaps = unfinished.length > 0 ? [gap(summary, reasonsOf(unfinished).join(' '), unfinished.map(titleOf))] : [];
  if (audit.problem && gaps.length === 0) return [gap('The last audit was incomplete', audit.problem)];
  const overdue = snapshot && !audit.problem && !audit.covered;
  return overdue ? [gap('The results are old', 'No audit has completed within two intervals.'), ...gaps] : gaps;
}

function catalogue({ facts: { snapshot, audit } }: Coverage): Gap[] {
  if (!snapshot) return [gap('Its tools are unknown', audit.problem ?? 'No audit has listed them yet.')];
  if (snapshot.listing.origin !== 'saved') return [];
  return [gap('The tool list is not live', 'It comes from a saved catalogue, so the server may offer something else.')];
}

function whyNeverRun({ facts: { kind }, behaviourProblem }: Coverage): string {
  if (runsLocally(kind)) return behaviourProblem ?? 'This snapshot has not been tested in the sandbox.';
  return isHosted(kind)
    ? 'It runs elsewhere, so what it does and where it connects cannot be watched.'
    : 'Gatehouse has no code of it that it can run.';
}

function tools(coverage: Coverage): Gap[] {
  const { facts, behaviourProblem } = coverage;
  const { snapshot, behaviour, policy } = facts;
  if (!snapshot) return [];
  if (!behaviour) {
    const names = toolsOf(snapshot.catalogue).map(({ name }) => storable(name));
    const summary = names.length > 0 ? `${counted(names.length, 'tool')} never run` : 'Never run';
    return [gap(`${summary} in the sandbox`, whyNeverRun(coverage), names)];
  }
  const { untested, untestedNames, partlyProbed } = behaviour;
  const more = untested > untestedNames.length ? [`${untested - untestedNames.length} more`] : [];
  return [
    untested > 0 &&
      gap(`${untested} of ${counted(behaviour.tools, 'tool')} not tested`, 'No valid call got through.', [
        ...untestedNames.map(storable),
        ...more,
      ]),
    partlyProbed > 0 &&
      gap(
        `${counted(partlyProbed, 'tool')} only partly probed`,
        'Not every probe could be tried, so flaws may have been missed. Where time ran out, test again when the machine is less busy.',
      ),
    !freshTest(facts) && gap('The sandbox test is old', `It ran more than ${policy.evidenceFreshDays} days ago.`),
    behaviourProblem !== null && gap('The latest sandbox test failed', behaviourProblem),
  ].filter((one) => one !== false);
}

function code({ facts: { kind, inspection } }: Coverage): Gap[] {
  const summary = 'Code and dependencies not inspected';
  if (isHosted(kind) || kind === 'catalogue') return [gap(summary, 'Gatehouse cannot see them.')];
  if (!inspection) return [gap(summary, 'This snapshot has not been inspected.')];
  const { parts, off } = inspection;
  const unknown = parts
    .filter(isUnknown)
    .map(({ part, state, reason }) =>
      gap(`${PART_TITLES[part]} ${state === 'partial' ? 'partly unknown' : 'unknown'}`, reason ?? ''),
    );
  const names = off.map((source) => SOURCE_TITLES[source]);
  const unasked = gap(`${counted(off.length, 'outside source')} turned off`, 'They were not asked.', names);
  return off.length > 0 ? [...unknown, unasked] : unknown;
}

function access({ facts: { kind, access: probed, isPublic } }: Coverage): Gap[] {
  if (kind === 'agent') return [];
  const summary = 'Roles and tenants not tested';
  if (kind !== 'hosted') return [gap(summary, 'The service behind it decides what its credential may reach.')];
  if (!probed) return [gap(summary, 'The matrix has not run on this snapshot.')];
  const { matrix } = probed;
  if ('reason' in matrix) return isPublic && probed.isOpen ? [] : [gap(summary, storable(matrix.reason))];
  const open = matrix.untested + matrix.inconclusive;
  if (open === 0) return [];
  const reason = `${matrix.untested} could not be tried, and ${matrix.inconclusive} proved nothing.`;
  return [gap(`${counted(open, 'authorization request')} undecided`, reason)];
}

function criteria({ facts, rows }: Coverage): Gap[] {
  const accepted = new Set(facts.evidence.filter(({ status }) => status === 'accepted').map(({ id }) => id));
  // A row also links evidence that has gone stale, and then asks for more.
  const evidenced = rows.filter(
    ({ links, next }) => links.some(({ id }) => accepted.has(id)) && !next.some(({ action }) => action === 'evidence'),
  );
  const waived = rows.filter(({ links }) => links.some(({ type }) => type === 'exception'));
  const dropped = ROW_IDS.filter(
    (id) => rung(ROWS[id].from) <= rung(facts.stage) && !rows.some((row) => row.id === id),
  ).map((id) => ROWS[id]);

  const gapOf = (some: { title: string }[], how: string, reason: string): Gap[] => {
    const names = some.map(({ title }) => title);
    const count = names.length === 1 ? '1 criterion' : `${names.length} criteria`;
    return names.length > 0 ? [gap(`${count} ${how}`, reason, names)] : [];
  };
  return [
    ...gapOf(evidenced, 'taken on evidence', 'A reviewer accepted it in place of an observation.'),
    ...gapOf(waived, 'waived', 'A reviewer granted an exception.'),
    ...gapOf(dropped, 'left out by policy', 'The default policy asks for more at this stage.'),
  ];
}

/** Some of these only await set-up, such as a model or test identities, so none is left unsaid. */
function inapplicable({ results }: Coverage): Gap[] {
  const skipped = results.filter(({ outcome, reason }) => outcome === 'not-applicable' && !isTurnedOff(reason));
  return reasonsOf(skipped).map((reason) => {
    const names = skipped.filter((result) => (result.reason ?? '') === reason).map(titleOf);
    return gap(counted(names.length, 'check'), reason, names);
  });
}

const GAPS: Record<UntestedGroup, (coverage: Coverage) => Gap[]> = {
  checks,
  catalogue,
  tools,
  code,
  access,
  criteria,
  'not-applicable': inapplicable,
};

/** What a decision would rest on without Gatehouse having seen it, whether or not a row of this stage asks for it. */
export function untestedOf(coverage: Coverage): Untested[] {
  return UNTESTED_GROUPS.flatMap((group) => GAPS[group](coverage).map((one) => ({ group, ...one })));
}
