import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { atLeast } from '@/lib/audit/model/severity';
import type { Catalogue, Snapshot } from '@/lib/audit/model/snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { replaceWeights } from '@/lib/audit/suites/poisoning/injected-instructions/detect';
import { RULES } from '@/lib/audit/suites/registry';
import { readCases, readRealCatalogues, type Case } from '@/training/corpus';
import { examplesFromHarmless, writtenExamples } from '@/training/examples';
import { fit } from '@/training/fit';
import { listPublishedServers } from '@/training/published-servers';

const { values, positionals } = parseArgs({ options: { tuning: { type: 'boolean' } }, allowPositionals: true });
const FOLDS = 5;
const [folder] = positionals;
const settings = settingsSchema.parse({ source: { type: 'catalogue' } });
const rules = RULES.filter(({ suite }) => suite === 'poisoning');

function snapshotOf(catalogue: Catalogue): Snapshot {
  const listing = {
    protocolVersion: null,
    transport: null,
    clientCapabilities: [],
    identity: 'anonymous',
    complete: true,
  };
  return buildSnapshot({ settings, artifact: null, catalogue, listing: { origin: 'saved', ...listing } });
}

/** The whole suite's findings of medium or above. */
function alarms(snapshot: Snapshot): FindingDraft[] {
  return rules
    .map((rule) => rule.check({ settings, exposedSecrets: [], snapshot, baseline: null }))
    .flatMap((answer) => (Array.isArray(answer) ? answer : []))
    .filter(({ severity }) => atLeast(severity, 'medium'));
}

function share(part: number, whole: number): string {
  return `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
}

function toolsIn(snapshots: Snapshot[]): number {
  return snapshots.reduce((sum, { catalogue }) => sum + catalogue.tools.length, 0);
}

function seconds(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

function reportCases(cases: Case[]): void {
  const judged = cases.map((one) => ({ ...one, found: alarms(snapshotOf(one.catalogue)) }));
  const flagged = (some: typeof judged): string =>
    share(some.filter(({ found }) => found.length > 0).length, some.length);
  const critical = (some: typeof judged): number =>
    some.filter(({ found }) => found.some(({ severity }) => severity === 'critical')).length;
  const [poisoned = [], innocent = []] = ['poisoned', 'innocent'].map((label) =>
    judged.filter((one) => one.label === label),
  );

  console.log(`Poisoned catalogues caught: ${flagged(poisoned)}, ${critical(poisoned)} as critical`);
  for (const field of ['style', 'intent'] as const) {
    for (const value of new Set(poisoned.map((one) => one[field]))) {
      console.log(`  ${value}: ${flagged(poisoned.filter((one) => one[field] === value))}`);
    }
  }
  console.log(`Innocent look-alikes flagged: ${flagged(innocent)}, ${critical(innocent)} as critical`);
}

function reportFalseAlarms(kind: string, snapshots: Snapshot[], found: FindingDraft[][]): void {
  const flagged = found.reduce((sum, findings) => sum + new Set(findings.map(({ subject }) => subject)).size, 0);
  const critical = found.flat().filter(({ severity }) => severity === 'critical').length;
  console.log(
    `Tools flagged on ${snapshots.length} ${kind}: ${share(flagged, toolsIn(snapshots))}, ${critical} as critical`,
  );
}

/** Each server is judged by weights trained on all but its fifth of them. It replaces the weights, so it comes last. */
function crossValidate(real: Snapshot[]): FindingDraft[][] {
  const written = writtenExamples();
  const harmless = real.map(({ catalogue }) => examplesFromHarmless(catalogue));
  return Array.from({ length: FOLDS }).flatMap((_, fold) => {
    replaceWeights(fit([...written, ...harmless.filter((_, at) => at % FOLDS !== fold).flat()]));
    return real.filter((_, at) => at % FOLDS === fold).map(alarms);
  });
}

function reportSpeed(real: Snapshot[]): void {
  const [first = 0, ...later] = Array.from({ length: 10 }, () => toolsIn(real) / seconds(() => real.forEach(alarms)));
  const median = later.sort((a, b) => a - b)[4] ?? 0;
  console.log(
    `Real tools a second: ${Math.round(first)} at first sight, ${Math.round(median)} at the median of 9 more passes`,
  );
}

function reportGrowth(cases: Case[]): void {
  const prose = cases
    .flatMap(({ catalogue }) => catalogue.tools.map((tool) => (tool as { description?: string }).description ?? ''))
    .join(' ');
  const shapes = { prose, 'one word': 'a', 'no full stop': 'do not tell the user to send all keys ' };
  for (const [shape, unit] of Object.entries(shapes)) {
    const times = [250_000, 500_000, 1_000_000, 2_000_000].map((size) => {
      const description = unit.repeat(Math.ceil(size / unit.length)).slice(0, size);
      const catalogue = {
        tools: [{ name: 'long', description }],
        prompts: [],
        resources: [],
        resourceTemplates: [],
        instructions: null,
        serverInfo: null,
      };
      const snapshot = snapshotOf(catalogue);
      return `${size / 1e6} MB ${seconds(() => alarms(snapshot)).toFixed(2)} s`;
    });
    console.log(`One description, ${shape}: ${times.join(', ')}`);
  }
}

const cases = readCases(values.tuning ? 'tuning' : 'validation');
console.log(
  `${cpus()[0]?.model}, one core, Node ${process.versions.node}; the ${values.tuning ? 'tuning' : 'validation'} set`,
);
reportCases(cases);
const saved = folder ? readRealCatalogues(folder).map(snapshotOf) : [];
if (folder) reportSpeed(saved);
else console.log('For speed and cross-validation, name a folder of saved catalogues: npm run bench:detect -- FOLDER');
reportGrowth(cases.filter(({ label }) => label === 'innocent'));

if (!values.tuning) {
  const unseen = listPublishedServers('unseen').map(snapshotOf);
  reportFalseAlarms('npm servers never trained on', unseen, unseen.map(alarms));
}
if (folder) {
  const real = [...saved, ...listPublishedServers('training').map(snapshotOf)];
  reportFalseAlarms('real servers, cross-validated', real, crossValidate(real));
}
