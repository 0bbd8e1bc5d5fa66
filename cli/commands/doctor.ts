import { Command } from 'commander';
import semver from 'semver';
import { describePostgres } from '@/cli/launcher/postgres/describe';
import { findNpm } from '@/lib/audit/collect/npm/npm-cli';
import { probeLab } from '@/lib/audit/collect/runtime/lab/require-lab';
import { installCommand, probeSandbox } from '@/lib/audit/collect/sandbox/probe';
import { printable } from '@/lib/audit/text/invisible';
import manifest from '@/package.json';

interface Check {
  name: string;
  ok: boolean;
  detail: string;
  fix: string | null;
}

function checkNode(): Check {
  const wanted = manifest.engines.node;
  const ok = semver.satisfies(process.versions.node, wanted, { includePrerelease: true });
  return { name: 'Node.js', ok, detail: process.versions.node, fix: `Install Node.js ${wanted}.` };
}

function checkNpm(): Check {
  const npm = findNpm();
  const detail = npm?.version ?? 'not installed, so npm servers cannot be fetched';
  return { name: 'npm', ok: npm !== null, detail, fix: installCommand('npm') };
}

async function checkSandbox(): Promise<Check> {
  const probe = await probeSandbox();
  return probe.ok
    ? { name: 'Sandbox', ok: true, detail: 'bubblewrap started Node, confined', fix: null }
    : { name: 'Sandbox', ok: false, detail: probe.problem, fix: probe.fix };
}

async function checkLab(sandbox: Check): Promise<Check> {
  const name = 'Tracing';
  if (!sandbox.ok) return { name, ok: false, detail: 'not tried, because it needs the sandbox', fix: null };
  const probe = await probeLab();
  return probe.ok
    ? { name, ok: true, detail: 'strace watched a program on the fake internet', fix: null }
    : { name, ok: false, detail: probe.problem, fix: probe.fix };
}

function linesOf({ name, ok, detail, fix }: Check): string[] {
  const status = ok ? 'ok' : 'MISSING';
  const finding = `${status.padEnd(10)}${name.padEnd(12)}${detail}`;
  return ok || fix === null ? [finding] : [finding, `${''.padEnd(22)}Fix: ${fix}`];
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('Show what is missing here, and the command that fixes it')
    .action(async () => {
      const [sandbox, postgres] = await Promise.all([checkSandbox(), describePostgres()]);
      const checks: Check[] = [
        checkNode(),
        checkNpm(),
        sandbox,
        await checkLab(sandbox),
        { name: 'PostgreSQL', ...postgres },
      ];
      const missing = checks.filter((check) => !check.ok).map((check) => check.name);
      const verdict = missing.length === 0 ? 'Gatehouse has everything it needs.' : `To fix: ${missing.join(', ')}.`;
      const lines = [...checks.flatMap(linesOf), '', verdict].flatMap((text) => text.split('\n'));
      process.stdout.write(`${lines.map(printable).join('\n')}\n`);
      process.exitCode = missing.length === 0 ? 0 : 1;
    });
}
