import { expect, test } from 'vitest';
import { DAY } from '@/lib/platform/clock';
import { SKILL, startAgent } from '@/test/fixtures/a2a/agent';
import { closedAfterTest } from '@/test/fixtures/collecting';
import { later } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';

const fleet = useFleet();

test('an agent goes through the stages, counts in posture, and is re-approved after a change', async () => {
  const agent = await closedAfterTest(startAgent());
  const id = await fleet.add(`a2a:${agent.origin}`);
  expect((await fleet.get(id)).live).toMatchObject({ kind: 'agent', lastRun: { status: 'complete' } });
  expect(await fleet.findings(id)).toEqual([]);

  await fleet.approve(id, 'sandbox');
  await fleet.approve(id, 'pilot');
  await later(7 * DAY);
  await fleet.approve(id, 'limited-production');
  await later(14 * DAY);
  expect(await fleet.approve(id, 'production')).toMatchObject({ verdict: 'approve', allowedTools: [SKILL.id] });
  expect(await fleet.viewer.call('GET /posture')).toMatchObject({ coverage: { value: 1 }, passRate: { value: 1 } });

  agent.options.card = { skills: [SKILL, { ...SKILL, id: 'plan-return' }] };
  await fleet.audit(id);
  expect(await fleet.findings(id)).toMatchObject([{ rule: 'a2a.card-drift', severity: 'medium' }]);
  expect((await fleet.viewer.call('GET /posture')).passRate.value).toBeLessThan(1);
  await fleet.approve(id, 'production');
  expect(await fleet.get(id)).toMatchObject({ stage: 'production', served: true, changed: false });
  expect(await fleet.findings(id, 'status=open')).toEqual([]);
});
