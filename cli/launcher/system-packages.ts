import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { NETWORK_PROGRAMS, networkProgram } from '@/lib/audit/collect/network/programs';
import { RUN_IN_DOCKER } from '@/lib/audit/collect/sandbox/in-docker';
import { findOnPath, isRoot } from './processes';
import { confirm, say } from './terminal';

/** The programs that the sandbox needs, and the package of each. */
const SANDBOX_PACKAGES = { bwrap: 'bubblewrap', strace: 'strace', setpriv: 'util-linux', ...NETWORK_PROGRAMS };

// Debian's PostgreSQL packages create and start a system cluster unless createcluster.conf says otherwise.
// The setting goes in as a drop-in for this one installation. The tests' registry would be left running too.
const INSTALL = `
export DEBIAN_FRONTEND=noninteractive
dropin=/etc/postgresql-common/createcluster.d/gatehouse.conf
case " $* " in *" postgresql"*)
  trap 'rm -f "$dropin"' EXIT
  trap 'exit 130' INT TERM
  mkdir -p "\${dropin%/*}" && echo 'create_main_cluster = false' > "$dropin"
esac
apt-get -qq update
apt-get -qq -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends "$@" > /dev/null || exit
case " $* " in *" docker-registry "*) systemctl disable --now docker-registry 2> /dev/null || true; esac`;

export function aptDistribution(): 'debian' | 'ubuntu' | null {
  if (!existsSync('/etc/os-release') || !findOnPath('apt-get')) return null;
  const release = readFileSync('/etc/os-release', 'utf8');
  return (
    (['ubuntu', 'debian'] as const).find((id) => new RegExp(`^ID(_LIKE)?=.*\\b${id}\\b`, 'm').test(release)) ?? null
  );
}

/** Installs on Debian and Ubuntu: directly as root, otherwise through sudo after asking. False if it did not. */
export async function installPackages(packages: string[], purpose: string): Promise<boolean> {
  if (!aptDistribution()) return false;
  const names = packages.join(' and ');
  if (!isRoot()) {
    const agreed = findOnPath('sudo') && (await confirm(`Install ${names} ${purpose}, using sudo and apt-get?`));
    if (!agreed) return false;
  }
  say(`Installing ${names} ${purpose}…`);
  const shell = ['-c', INSTALL, 'install', ...packages];
  // It stays in the terminal's process group, where sudo can ask for a password.
  const installer = spawn(isRoot() ? '/bin/sh' : 'sudo', isRoot() ? shell : ['/bin/sh', ...shell], {
    stdio: ['inherit', process.stderr, 'inherit'],
  });
  return new Promise((resolve) => {
    installer.once('error', () => resolve(false)).once('exit', (status) => resolve(status === 0));
  });
}

export function installAdvice(packages: string[]): string {
  return aptDistribution()
    ? `Run: sudo apt-get install ${packages.join(' ')}`
    : `Install ${packages.join(' and ')} with your system's package manager.`;
}

/** Never fails: without a sandbox the portal runs, and audits that need one are skipped. */
export async function ensureSandboxPackages(): Promise<void> {
  const consequence = 'Hosted servers are still audited; checks that run a local server are skipped.';
  if (process.platform !== 'linux')
    return say(`The sandbox needs Linux with bubblewrap, strace and iproute2. ${consequence}\n${RUN_IN_DOCKER}`);
  const absent = Object.entries(SANDBOX_PACKAGES).filter(([program]) => !existsSync(networkProgram(program)));
  const missing = [...new Set(absent.map(([, name]) => name))];
  if (missing.length === 0 || (await installPackages(missing, 'for the sandbox'))) return;
  say(`The sandbox lacks ${missing.join(' and ')}. ${consequence}\n${installAdvice(missing)}`);
}
