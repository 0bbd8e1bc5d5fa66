import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { refuseDeepJson } from '@/lib/audit/collect/limits';
import { decode } from '@/lib/audit/import/document/decode';
import { parseFile } from '@/lib/audit/import/parse-file';
import { footprintSchema, type Footprint } from '@/lib/audit/model/behaviour';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { type Problem, REPORT_VERSION, reportedSnapshotSchema } from '@/lib/audit/report/report';
import { fromReported, keepParts } from '@/lib/audit/report/reported-snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { memberOf } from '@/lib/audit/snapshot/json';
import { AppError, messageOf, parseOrRefuse } from '@/lib/platform/errors';
import { matchBaselines } from './match-baselines';
import type { Target } from './targets';

export interface Approved {
  snapshot: Snapshot;
  footprint?: Footprint;
}

export interface BaselineEntry {
  name: string;
  target: string;
  snapshot: Snapshot | null;
  footprint?: Footprint;
}

const MAX_MEGABYTES = 128;
const ADVICE = '--baseline takes a report written with --format json, or a saved catalogue.';

const earlierReportSchema = z.object({
  reportVersion: z.literal(REPORT_VERSION, 'it was written by another version of Gatehouse'),
  servers: z.array(
    z.object({
      name: z.string(),
      target: z.string(),
      snapshot: reportedSnapshotSchema.nullable(),
      behaviour: footprintSchema.nullish(),
    }),
  ),
});

/** Null for anything that is not meant as a report. */
function fromReport(text: string): BaselineEntry[] | null {
  if (!text.includes('"reportVersion"')) return null;
  const report: unknown = JSON.parse(text);
  if (memberOf(report, 'reportVersion') === undefined) return null;
  return parseOrRefuse(earlierReportSchema, report).servers.map(({ name, target, snapshot, behaviour }) => {
    refuseDeepJson(snapshot);
    return { name, target, snapshot: snapshot && fromReported(snapshot), footprint: behaviour ?? undefined };
  });
}

function fromCatalogue(bytes: Uint8Array, file: string): BaselineEntry[] {
  const [server] = parseFile(bytes, file).servers;
  if (!server?.savedCatalogue) throw new Error('It says how to start servers, not what they listed');
  const { catalogue } = server.savedCatalogue;
  refuseDeepJson(catalogue);
  const snapshot = buildSnapshot({
    settings: server.settings,
    artifact: null,
    catalogue,
    listing: {
      origin: 'saved',
      protocolVersion: null,
      transport: null,
      clientCapabilities: [],
      identity: 'anonymous',
      complete: true,
    },
  });
  return [{ name: server.name, target: file, snapshot }];
}

export async function readBaseline(file: string): Promise<BaselineEntry[]> {
  try {
    const maxBytes = MAX_MEGABYTES * 1024 ** 2;
    const bytes = await buffer(createReadStream(file, { end: maxBytes }));
    if (bytes.length > maxBytes) throw new Error(`It is larger than ${MAX_MEGABYTES} MB`);
    return fromReport(decode(bytes)) ?? fromCatalogue(bytes, file);
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'It is cut off, or not valid JSON' : messageOf(error);
    throw new AppError('invalid', `Cannot use the baseline ${file}: ${cause.replace(/\.$/, '')}.\n${ADVICE}`);
  }
}

/**
 * The baseline, less the parts that cannot be compared. A saved catalogue knows nothing of how a server is run, and
 * one that holds only tools does not say that the live server has no prompts.
 */
export function comparableWith(baseline: Snapshot, current: Snapshot): Snapshot {
  const saved = [baseline, current].filter(({ settings }) => settings.source.type === 'catalogue');
  if (!saved[0]) return baseline;
  const { catalogue } = saved[0];
  const optional = (['prompts', 'resourceTemplates', 'instructions'] as const).filter(
    (part) => saved.length === 2 || catalogue[part]?.length,
  );
  return keepParts(baseline, ['tools', ...optional]);
}

interface Pairing {
  /** One for each target. */
  baselines: (Approved | null)[];
  warnings: string[];
  problems: Problem[];
}

/** A server that the baseline lacks may simply be new. A baseline that compares nothing must not look like a pass. */
export function pairWithBaseline(targets: readonly Target[], entries: readonly BaselineEntry[]): Pairing {
  const servers = targets.map(({ subject, shown }) => ({ name: subject.name, target: shown }));
  const matches = matchBaselines(servers, entries);
  const baselines = matches.map((match) =>
    match?.snapshot ? { snapshot: match.snapshot, footprint: match.footprint } : null,
  );
  if (!matches.some(Boolean)) {
    const message = 'No server in it has the name or target of an audited one, so drift is not checked.';
    return { baselines, warnings: [], problems: [{ entry: '--baseline', message }] };
  }
  const warnings = [
    ...servers.flatMap(({ name }, at) =>
      matches[at] ? [] : `${name} is not in the baseline, so it has no drift check.`,
    ),
    ...entries.flatMap((entry) =>
      matches.includes(entry) ? [] : `${entry.name} is in the baseline, but is not audited.`,
    ),
  ];
  const message =
    'The baseline has no snapshot of this server, so drift is not checked. Save one from a complete audit.';
  const problems = matches.flatMap((match) => (match && !match.snapshot ? { entry: match.name, message } : []));
  return { baselines, warnings, problems };
}
