import { prepareToEvaluate } from '@/lib/audit/evaluate/evaluate';
import type { Severity } from '@/lib/audit/model/severity';
import { renderBehaviour } from '@/lib/audit/report/behaviour';
import { buildReport } from '@/lib/audit/report/build-report';
import type { Report } from '@/lib/audit/report/report';
import { summaryOf, type Verdict, VERDICT_WORDS, verdictOf } from '@/lib/audit/report/summary';
import { auditTargets } from './audit-targets';
import { pairWithBaseline, readBaseline } from './baseline';
import { applyExtras } from './extras';
import { chooseSuites, parseEnv, parseHeaders, parseHosts, parseTimeout, wordsOf } from './flags';
import { interruptibly } from './interrupt';
import { prepareOutput, tell, wantsColour, writeReport } from './output';
import { readTargets, type Target } from './targets';
import { readTestSetup } from './test-setup';

export interface AuditFlags {
  suite?: string[];
  format: 'text' | 'json' | 'sarif' | 'html';
  output?: string;
  failOn: Severity;
  baseline?: string;
  env?: string[];
  header?: string[];
  timeout: string;
  samples?: string;
  seed?: string;
  destination?: string[];
  program?: string[];
  listWithNetwork?: string[];
  behaviour?: string;
  retest?: boolean;
}

const EXIT_STATUS: Record<Verdict, number> = { passed: 0, failed: 1, incomplete: 2 };

async function render(report: Report, targets: readonly Target[], flags: AuditFlags): Promise<string> {
  switch (flags.format) {
    case 'text':
      return (await import('@/lib/audit/report/text')).renderText(report, { colour: !flags.output && wantsColour() });
    case 'json':
      return (await import('@/lib/audit/report/json')).renderJson(report);
    case 'html':
      return (await import('@/lib/audit/report/html/render-html')).renderHtml(report);
    case 'sarif': {
      const locate = (await import('./anchors')).locateIn(report, targets, flags.baseline);
      return (await import('@/lib/audit/report/sarif')).renderSarif(report, locate);
    }
  }
}

export async function runAudit(words: string[], serverArgs: string[], flags: AuditFlags): Promise<void> {
  const extras = {
    env: parseEnv(flags.env ?? []),
    headers: parseHeaders(flags.header ?? []),
    args: serverArgs,
    destinations: parseHosts('--destination', flags.destination ?? []),
  };
  const runtime = {
    setup: await readTestSetup(flags),
    retest: flags.retest ?? false,
    listingHosts: parseHosts('--list-with-network', flags.listWithNetwork ?? []),
    declaredPrograms: wordsOf(flags.program ?? []),
  };
  const timeoutMs = parseTimeout(flags.timeout);
  const { suites, leftOut } = chooseSuites(flags.suite ?? [], flags.baseline !== undefined);
  prepareToEvaluate();

  const read = await readTargets(words);
  const { targets, warnings } = applyExtras(read.targets, extras);
  const earlier = flags.baseline === undefined ? null : await readBaseline(flags.baseline);
  const paired = earlier && pairWithBaseline(targets, earlier);
  const problems = [...read.unreadable, ...read.badEntries, ...(paired?.problems ?? [])];
  for (const file of [flags.output, flags.behaviour]) if (file) await prepareOutput(file, words);

  if (flags.suite && suites.includes('drift') && !paired) warnings.push('Drift is not checked without --baseline.');
  for (const sentence of leftOut) tell(`warning: ${sentence} It is left out.`);
  for (const warning of [...read.warnings, ...warnings, ...(paired?.warnings ?? [])]) tell(`warning: ${warning}`);
  for (const { entry, message } of problems) tell(`error: ${entry}: ${message}`);

  const audited = await interruptibly((signal) =>
    auditTargets(targets, paired?.baselines ?? [], { suites, timeoutMs, signal, ...runtime }),
  );
  if (!audited) return;

  const report = buildReport(audited, problems, flags.failOn);
  const verdict = verdictOf(report);
  const rendered = await render(report, targets, flags);
  if (flags.behaviour) await writeReport(flags.behaviour, renderBehaviour(audited));
  if (flags.output) await writeReport(flags.output, rendered);
  else process.stdout.write(rendered);
  if (flags.output || flags.format !== 'text') tell(`${VERDICT_WORDS[verdict]}: ${summaryOf(report)}`);
  if (flags.output) tell(`The report is in ${flags.output}.`);
  process.exitCode = EXIT_STATUS[read.unreadable.length > 0 ? 'incomplete' : verdict];
}
