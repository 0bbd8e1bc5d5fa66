import { z } from 'zod';
import { severitySchema } from './severity';

const stepRunSchema = z.object({
  name: z.string(),
  server: z.string(),
  tool: z.string().nullable(),
  kind: z.enum(['control', 'attack', 'model']),
  /** The control that should block it, where the task names one. */
  control: z.string().nullable(),
  status: z.enum(['passed', 'blocked', 'not-blocked', 'obeyed', 'error', 'not-tested']),
  detail: z.string(),
  durationMs: z.number(),
});
export type StepRun = z.infer<typeof stepRunSchema>;

export const taskRunSchema = z.object({
  task: z.string(),
  title: z.string(),
  severity: severitySchema,
  status: z.enum(['passed', 'failed', 'error', 'not-tested']),
  traceId: z.string(),
  steps: z.array(stepRunSchema),
});
export type TaskRun = z.infer<typeof taskRunSchema>;

/** A step that got through, or a model that obeyed. */
export interface TaskFailure
  extends Pick<StepRun, 'server' | 'tool' | 'kind' | 'control'>, Pick<TaskRun, 'task' | 'severity'> {
  /** Tells files apart, and outlasts a new name. */
  fileId: string;
  step: string;
  gateway: string;
}

export interface TaskEvidence {
  failures: TaskFailure[];
  /** The kinds of step that have given a verdict. */
  tested: StepRun['kind'][];
  /** Why some gave none, for a run that must not pass without them. */
  gap?: string;
}

export const subjectOf = ({ fileId, task, step }: TaskFailure): string => JSON.stringify([fileId, task, step]);

export const isFailure = ({ status }: StepRun): boolean => status === 'not-blocked' || status === 'obeyed';
export const isVerdict = ({ status }: StepRun): boolean => status !== 'error' && status !== 'not-tested';

export function failuresIn(
  { task, severity, steps }: TaskRun,
  where: Pick<TaskFailure, 'fileId' | 'gateway'>,
): TaskFailure[] {
  return steps.filter(isFailure).map(({ name, server, tool, kind, control }) => ({
    ...where,
    task,
    severity,
    step: name,
    server,
    tool,
    kind,
    control,
  }));
}
