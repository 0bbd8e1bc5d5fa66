import { existsSync } from 'node:fs';
import { baselineText, type BaselineServer } from '@/lib/audit/gate/baseline-file';
import { baselineServerOf } from '@/lib/audit/gate/baseline-server';
import { fromWritten, hasLapsed, isComparison, type Gate } from '@/lib/audit/gate/hold-to-gate';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { counted } from '@/lib/audit/text/shorten';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { prepareOutput, tell, writeReport } from '../io/output';
import { readBaseline, type Baseline, type BaselineEntry, type GateFile } from './baseline';
import { matchBaselines } from './match-baselines';
import type { Standard } from './standard';
import type { Target } from './targets';

function gateOf(file: GateFile | undefined, { subject }: Target): Gate {
  const own = file?.exceptions.filter(({ server = subject.name }) => server === subject.name) ?? [];
  return { exceptions: own.map(fromWritten), now: now() };
}

function exceptionWarnings(file: GateFile | undefined): string[] {
  return (file?.exceptions ?? []).flatMap((written) => {
    const which = `The exception for ${written.rule} (${written.subject})`;
    if (isComparison(written.rule)) return `${which} has no effect. To accept a change, run with --update-baseline.`;
    return hasLapsed(fromWritten(written), now()) ? `${which} lapsed on ${written.expires}.` : [];
  });
}

function matchesIn({ entries }: Baseline, targets: readonly Target[]): (BaselineEntry | undefined)[] {
  const servers = targets.map(({ subject, shown }) => ({ name: subject.name, target: shown }));
  return matchBaselines(servers, entries);
}

/** A server that a report lacks may simply be new. A baseline that compares nothing must not look like a pass. */
export async function compareWithFile(path: string, all: readonly Target[]): Promise<Standard> {
  const baseline = await readBaseline(path);
  const { entries, file } = baseline;
  const matches = matchesIn(baseline, all);
  const targets = all.map((target, at) => {
    const { snapshot, footprint, traits } = matches[at] ?? {};
    const approved = snapshot ? { snapshot, footprint, traits } : undefined;
    return { ...target, approved, gate: file && gateOf(file, target) };
  });
  if (!matches.some(Boolean)) {
    const message = 'No server in it has the name or target of an audited one, so drift is not checked.';
    return { targets, warnings: [], problems: [{ entry: '--baseline', message }] };
  }
  const strangers = all.flatMap(({ subject }, at) => (matches[at] ? [] : subject.name));
  const warnings = [
    ...(file ? [] : strangers.map((name) => `${name} is not in the baseline, so it has no drift check.`)),
    ...entries.flatMap((entry) =>
      matches.includes(entry) ? [] : `${entry.name} is in the baseline, but is not audited.`,
    ),
    ...exceptionWarnings(file),
  ];
  const unreviewed = 'It is not in the baseline. Review it, then run with --update-baseline.';
  const unlisted =
    'The baseline has no snapshot of this server, so drift is not checked. Save one from a complete audit.';
  const problems = [
    ...(file ? strangers.map((entry) => ({ entry, message: unreviewed })) : []),
    ...matches.flatMap((match) => (match && !match.snapshot ? { entry: match.name, message: unlisted } : [])),
  ];
  return { targets, warnings, problems };
}

/** Compares nothing, and writes what the audit sees. Exceptions, and servers that are not audited now, stay. */
export async function updateFile(path: string, targets: readonly Target[]): Promise<Standard> {
  const typed = targets.map((target) => target.typed);
  await prepareOutput(path, typed);
  const baseline = existsSync(path) ? await readBaseline(path) : { entries: [] };
  const { entries, file } = baseline;
  if (entries.length > 0 && !file) {
    const message = `${path} is a report or a saved catalogue, which --update-baseline does not replace. Name a new file.`;
    throw new AppError('invalid', message);
  }
  const places = matchesIn(baseline, targets).map((match) => (match ? entries.indexOf(match) : -1));

  async function record(audited: readonly AuditedServer[]): Promise<void> {
    const servers: BaselineServer[] = [...(file?.servers ?? [])];
    for (const [at, server] of audited.entries()) {
      if (!server.snapshot?.listing.complete) {
        throw new AppError('unavailable', `${server.name} was not listed in full, so ${path} is left as it was.`);
      }
      const place = places[at] ?? -1;
      servers[place < 0 ? servers.length : place] = baselineServerOf(server, server.snapshot, servers[place]);
    }
    const text = baselineText(servers, file?.text ?? null);
    if (text === file?.text) return tell(`${path} is up to date.`);
    await writeReport(path, text);
    tell(`Wrote ${counted(audited.length, 'server')} to ${path}. Review it, then commit it.`);
  }

  const held = targets.map((target) => ({ ...target, gate: gateOf(file, target) }));
  return { targets: held, warnings: exceptionWarnings(file), problems: [], record };
}
