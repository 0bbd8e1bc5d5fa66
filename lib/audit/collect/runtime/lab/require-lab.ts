import { messageOf } from '@/lib/platform/errors';
import { NETWORK_PROGRAMS, networkProgram } from '../../network/programs';
import { statOf } from '../../paths';
import { fixFor, installCommand, requirement, requireSandbox, type SandboxProbe } from '../../sandbox/probe';
import { sandboxSpec } from '../../sandbox/runtime';
import { buildWorld } from '../world/build-world';
import { withLab } from './with-lab';

/** The programs that the lab needs beyond the sandbox's, and the package of each. */
const PACKAGES = { strace: 'strace', setpriv: 'util-linux', ...NETWORK_PROGRAMS };
const PROBE_TIMEOUT_MS = 20_000;
const ALLOW_TRACING =
  'Install strace 5.3 or newer, and allow ptrace: kernel.yama.ptrace_scope must be 0 or 1, and a container needs --security-opt seccomp=unconfined.';

/** Null when the trace shows what a small program did; else what was printed. */
function traceProblem(): Promise<string | null> {
  const spec = sandboxSpec({ argv: ['sh', '-c', '/bin/true; exit'] });
  return withLab(spec, buildWorld(spec, { credentialNames: [], seedFiles: [] }), async (lab) => {
    const child = await lab.start();
    const timer = setTimeout(() => void child.stop(), PROBE_TIMEOUT_MS);
    await child.ended.finally(() => clearTimeout(timer));
    const seen = (await lab.drain()).some((event) => event.type === 'process' && event.program === '/bin/true');
    return seen ? null : child.stderr().trim() || 'strace showed nothing';
  });
}

/** Runs a program in the very lab that servers get. The sandbox itself must work. */
export async function probeLab(): Promise<SandboxProbe> {
  const missing = Object.entries(PACKAGES).find(([program]) => !statOf(networkProgram(program)));
  if (missing) return { ok: false, problem: `${missing[0]} is not installed.`, fix: installCommand(missing[1]) };
  const problem = await traceProblem().catch(messageOf);
  if (problem === null) return { ok: true };
  const fix = /strace|ptrace/i.test(problem) ? ALLOW_TRACING : fixFor(problem, 'unshare');
  return { ok: false, problem: `The watched sandbox does not start: ${problem}`, fix };
}

export const requireLab = requirement('Tools are called only under watch.', () => requireSandbox().then(probeLab));
