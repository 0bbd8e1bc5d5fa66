import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hazardSchema } from '@/lib/audit/model/rule';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { FINDING_STATUSES, isOpen } from '@/lib/findings/lifecycle';
import { SERVER_KINDS } from '@/lib/inventory/kinds';
import { DEPLOYED_STAGES, LADDER } from '@/lib/inventory/stages';
import { worksheetSchema } from '@/lib/inventory/worksheet';
import { ROW_IDS, type RowId } from '@/lib/policy/rows';
import { DEFAULT_POLICY } from '@/lib/policy/schemas';
import { snapshotWith } from '@/test/fixtures/snapshots';
import { computeTable } from './compute-table';
import type { Facts } from './facts';
import { allowsApproval, isSatisfied } from './schemas';

const snapshot = snapshotWith();
const now = new Date('2030-01-01');
const mostly = <Value>(usual: Value, other: Value) => fc.constantFrom(usual, usual, usual, usual, other);

/** Servers with an exception on every row, which is the most that people can do to get one through. */
const facts = fc
  .record({
    stage: fc.constantFrom(...DEPLOYED_STAGES),
    standing: fc.constantFrom(...LADDER),
    kind: fc.constantFrom(...SERVER_KINDS),
    inUse: fc.boolean(),
    owner: mostly<Facts['owner']>({ name: 'Owner', active: true }, null),
    audit: fc.record({ covered: mostly(true, false), problem: mostly<string | null>(null, 'Unreachable.') }),
    snapshot: mostly<Facts['snapshot']>(snapshot, null),
    findings: fc.array(
      fc.record({
        id: fc.uuid(),
        suite: fc.constantFrom('poisoning', 'drift', 'secrets'),
        hazard: fc.constantFrom(null, ...hazardSchema.options),
        severity: fc.constantFrom(...SEVERITIES),
        status: fc.constantFrom(...FINDING_STATUSES),
        message: fc.constant('Something.'),
        evidenceDigest: fc.constant(''),
      }),
      { maxLength: 3 },
    ),
  })
  .map((varied): Facts => ({
    ...{ now, stageSince: now, waitingSince: null, policy: DEFAULT_POLICY, riskTier: null, changed: false },
    behaviour: null,
    inspection: null,
    access: null,
    isPublic: false,
    ...{ telemetryFindings: [], log: { mark: null, calls: 0 }, defences: { tasks: [], off: [] } },
    ...{ identities: [], evidence: [], signOffs: [], settings: snapshot.settings, equivalents: [snapshot.digest] },
    worksheet: worksheetSchema.parse({}),
    record: { incidentContact: '', rollbackSteps: '', deployedBy: '', changeNotice: '' },
    exceptions: ROW_IDS.map((row) => ({
      id: row,
      row,
      covers: snapshot.digest,
      reason: '',
      expiresAt: new Date('2031-01-01'),
    })),
    ...varied,
  }));

test('no exception gets past a missing owner, an incomplete audit or an open critical finding', () => {
  let approved = 0;
  fc.assert(
    fc.property(facts, (given) => {
      const { verdict, rows } = computeTable(given);
      if (!allowsApproval(verdict)) return;
      approved++;
      expect(rows.every(({ status }) => isSatisfied(status))).toBe(true);
      expect([given.owner, given.snapshot]).not.toContain(null);
      expect(given.audit).toEqual({ covered: true, problem: null });
      expect(given.findings.filter(({ severity, status }) => severity === 'critical' && isOpen(status))).toEqual([]);
    }),
    { seed: 2, numRuns: 500 },
  );
  expect(approved).toBeGreaterThan(50);
});

test.each([
  ['sandbox', 'limited-production', false],
  ['pilot', 'limited-production', true],
  ['limited-production', 'production', true],
  ['production', 'production', true],
] as const)('calls logged in %s, asking for %s, meet the pilot row: %s', (standing, stage, meets) => {
  const given = { ...fc.sample(facts, { seed: 1, numRuns: 1 })[0]!, standing, stage, stageSince: new Date(0) };
  const isMet = (calls: number) =>
    computeTable({ ...given, exceptions: [], log: { mark: null, calls } }).rows.some(
      ({ id, status }) => id === 'pilot-record' && status === 'met',
    );
  const needed = DEFAULT_POLICY.pilotRecord.calls;
  expect([isMet(needed - 1), isMet(needed)]).toEqual([false, meets]);
});

test('each stage asks for all that the one before does, and every unmet row says what to do', () => {
  fc.assert(
    fc.property(facts, (given) => {
      const tables = DEPLOYED_STAGES.map((stage) => computeTable({ ...given, exceptions: [], stage }).rows);
      tables.slice(1).forEach((rows, below) => {
        expect(rows.map(({ id }) => id)).toEqual(expect.arrayContaining(tables[below]!.map(({ id }) => id)));
      });
      for (const row of tables.flat()) expect(row.next.length > 0).toBe(!isSatisfied(row.status));
    }),
    { seed: 3 },
  );
});

function rowWith(id: RowId, changes: Partial<Facts>) {
  const given = { ...fc.sample(facts, { seed: 1, numRuns: 1 })[0]!, exceptions: [], ...changes };
  return computeTable({ ...given, stage: 'production' }).rows.find((row) => row.id === id)!;
}

test('an identity with no owner is not hidden by another of the same name', () => {
  const identities = ['', 'The platform team'].map((owner) => ({ name: 'bot', owner }));
  expect(rowWith('audit-logging', { identities }).detail).toContain('Missing: an owner for bot.');
});

test('evidence that defences fire is offered in place of the tasks, not on top of them', () => {
  expect(rowWith('defences', {}).next).toMatchObject([{ action: 'tasks' }, { text: expect.stringMatching(/^Or add/) }]);
});
