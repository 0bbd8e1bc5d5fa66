import { z } from 'zod';
import { refuseDeepJson } from '@/lib/audit/collect/limits';
import { baselineFileSchema } from '@/lib/audit/gate/baseline-file';
import { snapshotOf } from '@/lib/audit/gate/baseline-server';
import { decode } from '@/lib/audit/import/document/decode';
import { parseJson } from '@/lib/audit/import/document/json';
import { parseFile } from '@/lib/audit/import/parse-file';
import { footprintSchema, type Footprint } from '@/lib/audit/model/behaviour';
import type { Traits } from '@/lib/audit/model/inspection';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { REPORT_VERSION, reportedSnapshotSchema } from '@/lib/audit/report/report';
import { fromReported, keepParts } from '@/lib/audit/report/reported-snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { memberOf } from '@/lib/audit/snapshot/json';
import { parseOrRefuse } from '@/lib/platform/errors';
import { readInput } from '../io/read-input';

export interface BaselineEntry {
  name: string;
  target: string;
  snapshot: Snapshot | null;
  footprint?: Footprint;
  traits?: Traits;
}

export type GateFile = z.infer<typeof baselineFileSchema> & { text: string };

export interface Baseline {
  entries: BaselineEntry[];
  /** Present for a file that --update-baseline wrote. */
  file?: GateFile;
}

const MAX_BYTES = 128 * 1024 ** 2;
const ADVICE = '--baseline takes a file that --update-baseline wrote, a JSON report or a saved catalogue.';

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

/** Null for anything that is not meant as the gate's file. People edit it, so comments and trailing commas pass. */
function fromGateFile(text: string): Baseline | null {
  const written = text.includes('"baselineVersion"') ? parseJson(text).value : null;
  if (memberOf(written, 'baselineVersion') === undefined) return null;
  const file = parseOrRefuse(baselineFileSchema, written);
  const entries = file.servers.map((server) => {
    const { name, target, footprint, snapshot, ...traits } = server;
    refuseDeepJson(snapshot);
    return { name, target, footprint, traits, snapshot: snapshotOf(server) };
  });
  return { entries, file: { ...file, text } };
}

export function readBaseline(file: string): Promise<Baseline> {
  const parse = (bytes: Buffer): Baseline => {
    const text = decode(bytes);
    return fromGateFile(text) ?? { entries: fromReport(text) ?? fromCatalogue(bytes, file) };
  };
  return readInput(file, `the baseline ${file}`, MAX_BYTES, parse, ADVICE);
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
  return keepParts(baseline, ['tools', 'card', ...optional]);
}
