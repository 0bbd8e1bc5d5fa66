import { prepareToEvaluate } from '@/lib/audit/evaluate/evaluate';
import type { Severity } from '@/lib/audit/model/severity';
import { renderBehaviour } from '@/lib/audit/report/behaviour';
import { buildReport } from '@/lib/audit/report/build-report';
import type { Report } from '@/lib/audit/report/report';
import { summaryOf, type Verdict, VERDICT_WORDS, verdictOf } from '@/lib/audit/report/summary';
import { AppError } from '@/lib/platform/errors';
import { interruptibly } from '../io/interrupt';
import { prepareOutput, tell, wantsColour, writeReport } from '../io/output';
import { auditTargets } from './audit-targets';
import { excuseGaps } from './excuse-gaps';
import { applyExtras } from './extras';
import { compareWithFile, updateFile } from './file-standard';
import { chooseSuites, parseEnv, parseHeaders, parseHosts, parseTimeout, wordsOf } from './flags';
import { readOutsideEvidence } from './outside-evidence';
import { portalClient } from './portal-client';
import { compareWithPortal } from './portal-standard';
import type { Standard } from './standard';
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
  updateBaseline?: boolean;
  portal?: string;
  server?: string;
  upload?: boolean;
  scope?: string[];
  networkRules?: string;
  auditLogging?: string;
  sbom?: string;
  importSarif?: string[];
  requireOutside?: boolean;
  public?: boolean;
  access?: string;
  tasks?: string;
  gateway?: string;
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

async function standardFor(targets: Target[], flags: AuditFlags): Promise<Standard> {
  const { baseline, portal, updateBaseline, server, upload } = flags;
  if (portal !== undefined) return compareWithPortal(targets, portalClient(portal), flags);
  if (server !== undefined || upload) throw new AppError('invalid', '--server and --upload need --portal URL.');
  if (baseline !== undefined) return (updateBaseline ? updateFile : compareWithFile)(baseline, targets);
  if (updateBaseline) throw new AppError('invalid', '--update-baseline needs --baseline FILE, which it writes.');
  return { targets, warnings: [], problems: [] };
}

/** Gives the exit status, or nothing when it was interrupted. */
export async function runAudit(words: string[], serverArgs: string[], flags: AuditFlags): Promise<number | undefined> {
  const extras = {
    env: parseEnv(flags.env ?? []),
    headers: parseHeaders(flags.header ?? []),
    args: serverArgs,
    declared: {
      scopes: wordsOf(flags.scope ?? []),
      destinations: parseHosts('--destination', flags.destination ?? []),
      networkRules: flags.networkRules ?? '',
      auditLogging: flags.auditLogging ?? '',
    },
  };
  const runtime = {
    setup: await readTestSetup(flags),
    retest: flags.retest ?? false,
    listingHosts: parseHosts('--list-with-network', flags.listWithNetwork ?? []),
    declaredPrograms: wordsOf(flags.program ?? []),
  };
  const timeoutMs = parseTimeout(flags.timeout);
  const compares = (flags.baseline ?? flags.portal) !== undefined;
  const { suites, leftOut } = chooseSuites(flags.suite ?? [], compares, flags.tasks !== undefined);
  prepareToEvaluate();

  const read = await readTargets(words);
  const { targets: given, warnings } = applyExtras(read.targets, extras);
  const saysAccess = flags.public || flags.access !== undefined;
  const targets = saysAccess ? await (await import('./access-setup')).applyAccess(given, flags, timeoutMs) : given;
  const evidence = await readOutsideEvidence(flags, targets.length);
  const hasTasks = (flags.tasks ?? flags.gateway) !== undefined;
  const runTasks = hasTasks && (await (await import('./policy-tests')).readPolicyTests(flags, targets.length));
  const standard = await standardFor(targets, flags);
  const problems = [...read.unreadable, ...read.badEntries, ...standard.problems];
  for (const file of [flags.output, flags.behaviour])
    if (file) await prepareOutput(file, words.concat(flags.access ?? [], flags.tasks ?? []));

  if (flags.suite && suites.includes('drift') && !compares) warnings.push('Drift is not checked without --baseline.');
  for (const sentence of leftOut) tell(`warning: ${sentence} It is left out.`);
  for (const warning of [...read.warnings, ...warnings, ...standard.warnings]) tell(`warning: ${warning}`);
  for (const { entry, message } of problems) tell(`error: ${entry}: ${message}`);

  const requireOutside = flags.requireOutside ?? false;
  const tested = await interruptibly((signal) => (runTasks ? [runTasks(signal)] : []));
  if (!tested) return undefined;
  evidence.imported.push(...tested.flat());
  const audited = await interruptibly((signal) =>
    auditTargets(standard.targets, { suites, timeoutMs, signal, requireOutside, ...runtime, ...evidence }),
  );
  if (!audited) return undefined;

  const counted = requireOutside ? audited : audited.map((server) => excuseGaps(server, flags.suite ? suites : []));
  const report = buildReport(counted, problems, flags.failOn);
  const verdict = verdictOf(report);
  const rendered = await render(report, targets, flags);
  if (flags.behaviour) await writeReport(flags.behaviour, renderBehaviour(audited));
  if (flags.output) await writeReport(flags.output, rendered);
  else process.stdout.write(rendered);
  if (flags.output || flags.format !== 'text') tell(`${VERDICT_WORDS[verdict]}: ${summaryOf(report)}`);
  if (flags.output) tell(`The report is in ${flags.output}.`);
  await standard.record?.(audited, report);
  return EXIT_STATUS[read.unreadable.length > 0 ? 'incomplete' : verdict];
}
