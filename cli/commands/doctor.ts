import { Command } from 'commander';
import semver from 'semver';
import { describePostgres } from '@/cli/launcher/postgres/describe';
import { findNpm } from '@/lib/audit/collect/npm/npm-cli';
import { programsOnPath } from '@/lib/audit/collect/paths';
import { installCommand, probeSandbox } from '@/lib/audit/collect/sandbox/probe';
import { printable } from '@/lib/audit/text/invisible';
import manifest from '@/package.json';

interface Check {
  name: string;
  ok: boolean;
  detail: string;
  fix: string | null;
  /** Worth having, but nothing stops without it. */
  optional?: boolean;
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

function checkStrace(): Check {
  const [found] = programsOnPath('strace');
  const detail = found ?? 'not installed; listing a server does not need it';
  return { name: 'strace', ok: found !== undefined, detail, fix: installCommand('strace'), optional: true };
}

function linesOf({ name, ok, detail, fix, optional }: Check): string[] {
  const status = ok ? 'ok' : optional ? 'optional' : 'MISSING';
  const finding = `${status.padEnd(10)}${name.padEnd(12)}${detail}`;
  return ok || fix === null ? [finding] : [finding, `${''.padEnd(22)}Fix: ${fix}`];
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('Show what is missing here, and the command that fixes it')
    .action(async () => {
      const [sandbox, postgres] = await Promise.all([checkSandbox(), describePostgres()]);
      const checks: Check[] = [checkNode(), checkNpm(), sandbox, checkStrace(), { name: 'PostgreSQL', ...postgres }];
      const missing = checks.filter((check) => !check.ok && !check.optional).map((check) => check.name);
      const verdict = missing.length === 0 ? 'Gatehouse has everything it needs.' : `To fix: ${missing.join(', ')}.`;
      const lines = [...checks.flatMap(linesOf), '', verdict].flatMap((text) => text.split('\n'));
      process.stdout.write(`${lines.map(printable).join('\n')}\n`);
      process.exitCode = missing.length === 0 ? 0 : 1;
    });
}
