import { counted } from '@/lib/audit/text/shorten';
import { asAlternative, evidenced, fresh, gap, isFresh, met, ofThisSnapshot, type Condition } from './conditions';
import type { Facts } from './facts';

const MAX_NAMED = 5;

const named = (tasks: Facts['defences']['tasks']): string =>
  tasks
    .slice(0, MAX_NAMED)
    .map(({ name }) => name)
    .join(', ') + (tasks.length > MAX_NAMED ? ' and more' : '');

function fromTasks(facts: Facts): Condition {
  const { tasks, off } = facts.defences;
  if (tasks.length === 0) {
    return gap('missing', 'No task has tested the gateway that guards it.', 'tasks', 'Set up synthetic tasks');
  }
  const unproven = tasks.filter(({ passedAt }) => !passedAt || !isFresh(passedAt, facts));
  if (unproven.length > 0) {
    const status = unproven.every(({ passedAt }) => passedAt) ? 'stale' : 'missing';
    return gap(status, `No fresh pass of ${named(unproven)}.`, 'tasks', 'Get the tasks to run');
  }
  if (off.length > 0) {
    return gap('not-met', `Its gateway rules turn off: ${off.join(', ')}.`, 'gateway', 'Turn those defences on');
  }
  const own = tasks.filter((task) => task.own).length;
  const where = own > 0 ? `${own} of them on this server` : 'all on decoys';
  return met(`${counted(tasks.length, 'task')} passed through the gateway that guards it, ${where}.`);
}

/** Evidence can stand in for tasks that have not run, but never for one that has failed. */
export function defences(facts: Facts): Condition[] {
  const failed = facts.defences.tasks.filter((task) => task.failed);
  if (failed.length > 0)
    return [gap('not-met', `A defence did not fire in ${named(failed)}.`, 'tasks', 'Repair the defence')];
  const tested = fromTasks(facts);
  if (tested.status === 'met') return [tested];
  const evidence = evidenced('defences', facts, ofThisSnapshot, fresh);
  if (evidence.next?.action !== 'evidence') return [evidence];
  return evidence.status === 'stale'
    ? [{ ...tested, status: 'stale' }, asAlternative(evidence)]
    : [tested, { ...asAlternative(evidence), status: tested.status, detail: '' }];
}
