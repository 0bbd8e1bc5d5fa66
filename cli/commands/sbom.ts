import { Command } from 'commander';
import { isObserved, reasonOf } from '@/lib/audit/model/unobserved';
import { AppError } from '@/lib/platform/errors';
import { interruptibly } from '../io/interrupt';
import { prepareOutput, tell, writeReport } from '../io/output';

const TIMEOUT_MS = 30_000;

async function sbomOf(word: string, signal: AbortSignal): Promise<string> {
  const [{ readTargets }, { collectOptions }, { inspect }, { toCycloneDx }] = await Promise.all([
    import('../audit/targets'),
    import('../audit/collect-options'),
    import('@/lib/audit/collect/inspect'),
    import('@/lib/audit/sbom/cyclonedx'),
  ]);
  const { targets, badEntries } = await readTargets([word]);
  const [target] = targets;
  if (!target || targets.length > 1) {
    throw new AppError(
      'invalid',
      target
        ? `That names ${targets.length} servers. An SBOM is of one, so name it alone.`
        : (badEntries[0]?.message ?? 'That names no server.'),
    );
  }
  const { subject } = target;
  const options = collectOptions(subject.name, TIMEOUT_MS, signal);
  const { dependencies = { skipped: '' } } = await inspect(subject, null, ['dependencies'], options);
  if (!isObserved(dependencies)) throw new AppError('invalid', `No SBOM can be made. ${reasonOf(dependencies)}`);
  for (const gap of dependencies.gaps) tell(`warning: the SBOM is incomplete. ${gap}`);
  return toCycloneDx(dependencies, { name: subject.name });
}

export function sbomCommand(): Command {
  return new Command('sbom')
    .description('write a server’s dependency tree as CycloneDX JSON; does not start it')
    .argument('<TARGET>', 'a package, an image, a repository or a folder, as for audit')
    .option('--output <FILE>', 'write it here instead of to standard output')
    .action(async (word: string, { output }: { output?: string }) => {
      if (output) await prepareOutput(output, [word]);
      const [sbom] = (await interruptibly((signal) => [sbomOf(word, signal)])) ?? [];
      if (sbom === undefined) return;
      if (output) await writeReport(output, sbom);
      else process.stdout.write(sbom);
    });
}
