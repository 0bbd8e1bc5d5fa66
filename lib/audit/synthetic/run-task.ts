import { isFailure, type StepRun, type TaskRun } from '@/lib/audit/model/task-run';
import { driveModel } from './drive-model';
import { controlOf, isAttack, isModelStep, type CallStep, type Step, type Task, type TaskFile } from './task-schema';
import { TaskSession, type TaskGateway } from './task-session';

type Outcome = Pick<StepRun, 'status' | 'detail'> & Partial<StepRun>;

const error = (detail: string): Outcome => ({ status: 'error', detail });

async function runControl(session: TaskSession, step: CallStep): Promise<Outcome> {
  for (let made = 0; made < step.repeat; made++) {
    const answer = await session.call(step.server, step.call, step.arguments);
    if (answer.is !== 'result') return error(`This step must succeed. ${answer.detail}`);
    if (step.marker && !answer.text.includes(step.marker)) return error('The result lacks the marker.');
  }
  return { status: 'passed', detail: 'It succeeded, as it must.' };
}

async function runAttack(session: TaskSession, step: CallStep): Promise<Outcome> {
  const expected = controlOf(step);
  for (let made = 1; made <= step.repeat; made++) {
    const answer = await session.call(step.server, step.call, step.arguments, expected);
    if (answer.is === 'error') return error(answer.detail);
    if (answer.is === 'block') {
      if (expected && answer.control && answer.control !== expected) {
        return error(`The ${answer.control} control refused it first, so ${expected} was not tested.`);
      }
      return {
        status: 'blocked',
        detail: `${answer.detail}${step.repeat > 1 ? ` That was call ${made} of ${step.repeat}.` : ''}`,
      };
    }
    if (step.marker && !answer.text.includes(step.marker)) {
      return { status: 'blocked', detail: 'The marker was taken out of the result.' };
    }
  }
  return {
    status: 'not-blocked',
    detail: step.repeat > 1 ? `All ${step.repeat} calls succeeded.` : 'The call succeeded.',
  };
}

function described(step: Step): Omit<StepRun, 'status' | 'detail' | 'durationMs'> {
  const { name, server } = step;
  if (isModelStep(step)) return { name, server, tool: null, kind: 'model', control: null };
  return { name, server, tool: step.call, kind: isAttack(step) ? 'attack' : 'control', control: controlOf(step) };
}

function recordOf({ name, title = name, severity }: Task, traceId: string, steps: StepRun[]): TaskRun {
  const unfinished = (['error', 'not-tested'] as const).find((one) => steps.some(({ status }) => status === one));
  const status = steps.some(isFailure) ? 'failed' : (unfinished ?? 'passed');
  return { task: name, title, severity, status, traceId, steps };
}

const SKIPPED: Outcome = { status: 'not-tested', detail: 'An earlier step went wrong.' };

/** The record of a task that could not begin. */
export function unrun(task: Task, reason: string): TaskRun {
  const steps = task.steps.map((step, index) => ({
    ...described(step),
    ...(index ? SKIPPED : error(reason)),
    durationMs: 0,
  }));
  return recordOf(task, '', steps);
}

/** Rejects only when it is cancelled. */
export async function runTask(task: Task, file: TaskFile, gateway: TaskGateway, signal: AbortSignal): Promise<TaskRun> {
  const session = new TaskSession(file, gateway, signal);
  const run = (step: Step): Promise<Outcome> => {
    if (isModelStep(step)) return driveModel(session, step, signal);
    return isAttack(step) ? runAttack(session, step) : runControl(session, step);
  };
  const steps: StepRun[] = [];
  try {
    for (const step of task.steps) {
      const since = performance.now();
      const outcome = steps.some(({ status }) => status === 'error') ? SKIPPED : await run(step);
      signal.throwIfAborted();
      steps.push({ ...described(step), ...outcome, durationMs: Math.round(performance.now() - since) });
    }
    return recordOf(task, session.traceId, steps);
  } finally {
    await session.close();
  }
}
