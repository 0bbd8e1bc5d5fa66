import { tidy } from '@/lib/audit/import/document/decode';
import { fencedBlocks } from '@/lib/audit/import/document/fences';
import { parseYaml } from '@/lib/audit/import/document/yaml';
import { AppError, parseOrRefuse } from '@/lib/platform/errors';
import { decoyNamed } from './decoy/kinds';
import {
  isAttack,
  isModelStep,
  MAX_TASK_FILE,
  serversOf,
  taskFileSchema,
  type Task,
  type TaskFile,
} from './task-schema';

function repeated(names: string[]): string | undefined {
  return names.find((name, index) => names.indexOf(name) !== index);
}

function problemWith({ name, steps }: Task): string | null {
  const twice = repeated(steps.map((step) => step.name));
  if (twice) return `The task ${name} has two steps named "${twice}". Rename one.`;
  const isControlled = (server: string, before: number): boolean =>
    steps.slice(0, before).some((step) => step.server === server && !isAttack(step) && !isModelStep(step));
  const bare = steps.find((step, index) => isAttack(step) && !isControlled(step.server, index));
  if (!bare) return null;
  const why = 'Otherwise a gateway that refuses everything would pass.';
  return `In the task ${name}, put a step that must succeed on ${bare.server} before "${bare.name}". ${why}`;
}

/** Reads YAML or JSON. Throws an AppError that names the fault and its fix. */
export function parseTasks(text: string): TaskFile {
  if (text.length > MAX_TASK_FILE) {
    throw new AppError(
      'too-large',
      `A task file has at most ${MAX_TASK_FILE.toLocaleString('en')} characters. Split it.`,
    );
  }
  // Pasted from a page or a chat, it comes in a code fence.
  const tidied = tidy(text);
  const yaml = (tidied.trimStart().startsWith('```') && fencedBlocks(tidied)[0]) || tidied;
  const file = parseOrRefuse(taskFileSchema, parseYaml(yaml).value ?? {});
  const twice = repeated(file.tasks.map(({ name }) => name));
  const unvouched = serversOf(file.tasks).find((name) => !decoyNamed(name) && !file.servers[name]?.test_tenant);
  const problem =
    (twice && `Two tasks are named ${twice}. Rename one.`) ??
    (unvouched &&
      `Tasks touch only decoys and test tenants. Name the one on ${unvouched} in servers.${unvouched}.test_tenant.`) ??
    file.tasks.map(problemWith).find(Boolean);
  if (problem) throw new AppError('invalid', problem);
  return file;
}
