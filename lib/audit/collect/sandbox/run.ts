import { sandboxCommand } from './command';
import type { SandboxSpec } from './spec';
import { withStagedMounts } from './staging';
import { supervise, type Ending } from './supervise';

const STDOUT_CHARS = 65_536;

/** Runs a program in the sandbox until it ends, or until the signal stops it. */
export function runInSandbox(
  spec: SandboxSpec,
  signal: AbortSignal,
): Promise<Ending & { stdout: string; stderr: string }> {
  return withStagedMounts(spec, async (staged) => {
    signal.throwIfAborted();
    const child = supervise(sandboxCommand(staged), spec.limits);
    const stop = (): void => void child.stop('it was stopped before it finished');
    signal.addEventListener('abort', stop);
    let stdout = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => (stdout = (stdout + chunk).slice(-STDOUT_CHARS)));
    child.stdin.end();
    const ending = await child.ended;
    signal.removeEventListener('abort', stop);
    await child.stop();
    return { ...ending, stdout, stderr: child.stderr() };
  });
}
