import { access, constants, mkdir, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { printable } from '@/lib/audit/text/invisible';
import { AppError, messageOf } from '@/lib/platform/errors';

/** One line of progress or advice, on standard error. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function wantsColour(): boolean {
  return Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

function cannotWrite(file: string, cause: unknown): AppError {
  return new AppError('invalid', `Cannot write the report to ${file}: ${messageOf(cause)}. Choose another file.`);
}

/** Finds out before the audit, not after it, that the report has nowhere to go or would replace its own input. */
export async function prepareOutput(file: string, targets: readonly string[]): Promise<void> {
  const statOf = (name: string) => stat(name).catch(() => null);
  const existing = await statOf(file);
  if (existing?.isDirectory()) throw cannotWrite(file, 'it is a folder');
  const inputs = await Promise.all(targets.map(statOf));
  if (existing?.isFile() && inputs.some((input) => input?.ino === existing.ino && input.dev === existing.dev)) {
    throw cannotWrite(file, 'it is one of the targets');
  }
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await access(existing ? file : path.dirname(file), constants.W_OK);
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

export async function writeReport(file: string, report: string): Promise<void> {
  await writeFile(file, report).catch((error: unknown) => {
    throw cannotWrite(file, error);
  });
}
