import { existsSync, readFileSync } from 'node:fs';
import { messageOf } from '@/lib/platform/errors';
import { CollectError } from '../collect-error';
import { programsOnPath } from '../paths';
import { RUN_IN_DOCKER } from './in-docker';
import { runInSandbox } from './run';
import { sandboxSpec } from './runtime';
import { supportsSeccomp } from './seccomp';
import { LIMITER, startedByRoot } from './spec';

export type SandboxProbe = { ok: true } | { ok: false; problem: string; fix: string };

const PROBE_TIMEOUT_MS = 20_000;
const INSTALLERS = { 'apt-get': 'install -y', dnf: 'install -y', pacman: '-S', zypper: 'install', apk: 'add' };

/** The command that installs a system package here. */
export function installCommand(name: string): string {
  const installer = Object.entries(INSTALLERS).find(([tool]) => programsOnPath(tool).length > 0);
  if (!installer) return `Install ${name} with this system's package manager.`;
  return `${startedByRoot() ? '' : 'sudo '}${installer.join(' ')} ${name}`;
}

/** Starts Node in the very sandbox that servers get. */
export async function probeSandbox(): Promise<SandboxProbe> {
  if (process.platform !== 'linux' || !supportsSeccomp()) {
    const problem = `The sandbox needs Linux on x64 or arm64, and this is ${process.platform} on ${process.arch}.`;
    return { ok: false, problem, fix: RUN_IN_DOCKER };
  }
  if (programsOnPath('bwrap').length === 0) {
    return { ok: false, problem: 'bubblewrap is not installed.', fix: installCommand('bubblewrap') };
  }
  if (!existsSync(LIMITER) || (startedByRoot() && programsOnPath('setpriv').length === 0)) {
    return { ok: false, problem: 'prlimit or setpriv is not installed.', fix: installCommand('util-linux') };
  }
  const spec = sandboxSpec({ argv: ['node', '--version'] });
  const { ok, stderr } = await runInSandbox(spec, AbortSignal.timeout(PROBE_TIMEOUT_MS)).catch((error: unknown) => ({
    ok: false,
    stderr: messageOf(error),
  }));
  if (ok) return { ok };
  return { ok, problem: `The sandbox does not start: ${stderr.trim() || 'it did not finish'}`, fix: fixFor(stderr) };
}

function kernelSetting(name: string): string | null {
  const file = `/proc/sys/${name.replaceAll('.', '/')}`;
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : null;
}

/** `program` is the one that was refused its namespaces. */
export function fixFor(stderr: string, program = 'bwrap'): string {
  if (/unknown option/i.test(stderr)) return 'Install bubblewrap 0.8 or newer.';
  if (kernelSetting('kernel.apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>, profile ${program} /usr/bin/${program} flags=(unconfined) { userns, }`;
    return `echo '${profile}' | sudo tee /etc/apparmor.d/${program} && sudo apparmor_parser -r /etc/apparmor.d/${program}`;
  }
  if (kernelSetting('kernel.unprivileged_userns_clone') === '0') {
    return 'sudo sysctl -w kernel.unprivileged_userns_clone=1';
  }
  if (kernelSetting('user.max_user_namespaces') === '0') return 'sudo sysctl -w user.max_user_namespaces=15000';
  return 'Allow user namespaces. In a container, start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined.';
}

/** A check that throws unless the probe succeeds. Only a success is remembered, so that a fix needs no restart. */
export function requirement(rule: string, probe: () => Promise<SandboxProbe>): () => Promise<void> {
  let provenFor: string | undefined;
  return async () => {
    const searched = process.env.PATH ?? '';
    if (provenFor === searched) return;
    const found = await probe();
    if (!found.ok) throw new CollectError('no-sandbox', `${rule} ${found.problem} Fix: ${found.fix}`);
    provenFor = searched;
  };
}

export const requireSandbox = requirement('Local servers run only in the sandbox.', probeSandbox);
