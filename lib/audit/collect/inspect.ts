import path from 'node:path';
import type { z } from 'zod';
import { INSPECTION_PARTS, type Facts, type Inspection, type InspectionPart } from '@/lib/audit/model/inspection';
import type { Artifact, AuditSubject, Snapshot } from '@/lib/audit/model/snapshot';
import { isObserved, type Unobserved } from '@/lib/audit/model/unobserved';
import { CollectError } from './collect-error';
import type { Collector, InspectContext, Inspected, InspectOptions } from './inspect-context';
import { jsonCache } from './json-cache';
import { identifyServer } from './prepare-server';
import type { IdentifiedServer } from './prepared-server';
import { redactorFor } from './secrets/redact';
import { skippedFor } from './skipped-for';

/** Loaded on demand, so that an audit of a hosted server pays for none of them. */
const COLLECTORS: { [Part in InspectionPart]: () => Promise<Collector<Part>> } = {
  release: async () => (await import('./provenance/collect-release')).collectRelease,
  sourceMatch: async () => (await import('./repository/match-source')).matchSource,
  repository: async () => (await import('./repository/collect-repository')).collectRepository,
  dependencies: async () => (await import('./dependencies/collect-dependencies')).collectDependencies,
  advisories: async () => (await import('./dependencies/collect-advisories')).collectAdvisories,
  leaks: async () => (await import('./leaks/scan-for-leaks')).scanForLeaks,
  code: async () => (await import('./code/analyse-code')).analyseCode,
  image: async () => (await import('./oci/describe-image')).describeImage,
};

export const EVERY_PART = Object.keys(COLLECTORS) as InspectionPart[];

/** Establishes what a server is without running it. Needs no snapshot; with one, it inspects that one's artifact. */
export async function inspect(
  subject: AuditSubject,
  snapshot: Snapshot | null,
  parts: readonly InspectionPart[],
  options: InspectOptions,
): Promise<Inspection> {
  const everywhere = (reason: Unobserved): Inspection => Object.fromEntries(parts.map((part) => [part, reason]));
  const { type } = subject.settings.source;
  if (parts.length === 0) return {};
  if (type === 'remote' || type === 'a2a')
    return everywhere({ notApplicable: 'A hosted server’s code cannot be seen.' });
  if (type === 'catalogue' || (snapshot && !snapshot.artifact)) {
    return everywhere({ notApplicable: 'It is known only by a saved catalogue, with no code.' });
  }

  const redactor = redactorFor(subject.credentials);
  const skipped = (error: unknown): Unobserved => skippedFor(error, redactor, options.signal);
  const listed = snapshot?.artifact;
  let preparing: Promise<IdentifiedServer> | undefined;
  const prepared = (): Promise<IdentifiedServer> => (preparing ??= prepareAgain(subject, listed, options));
  const artifact = listed ?? (await prepared().then((server) => server.artifact, skipped));
  if (!isObserved<Artifact>(artifact)) return everywhere(artifact);

  let contents: ReturnType<InspectContext['contents']> | undefined;
  const started = new Map<InspectionPart, Promise<unknown>>();
  const context: InspectContext = {
    ...{ subject, artifact, options },
    isUnresolved: !listed && (await prepared()).isUnresolved,
    toolNames: snapshot?.tools.map(({ name }) => name) ?? [],
    contents: () => (contents ??= prepared().then((server) => server.contents?.() ?? unreadable())),
    part<Part extends InspectionPart>(part: Part) {
      const collect = async (): Promise<Inspected<Part>> => redactor.json(await (await COLLECTORS[part]())(context));
      if (!started.has(part)) started.set(part, collect().catch(skipped));
      return started.get(part) as Promise<Inspected<Part>>;
    },
    async cached<Part extends InspectionPart>(
      part: Part,
      key: unknown,
      maxAgeMs: number,
      collect: () => Promise<Inspected<Part>>,
    ) {
      const schema = INSPECTION_PARTS[part] as z.ZodType as z.ZodType<Facts<Part>>;
      const cache = jsonCache(path.join(options.cacheDir, 'inspected', part), schema);
      const kept = await cache.read(key, maxAgeMs);
      const facts = kept ?? (await collect());
      if (!kept && isObserved<Facts<Part>>(facts)) await cache.write(key, facts);
      return facts;
    },
  };
  options.onProgress?.('Inspecting its code and origin');
  return Object.fromEntries(await Promise.all(parts.map(async (part) => [part, await context.part(part)])));
}

function unreadable(): never {
  throw new CollectError('unsupported', 'Gatehouse cannot get at this server’s files.');
}

async function prepareAgain(
  subject: AuditSubject,
  listed: Artifact | null | undefined,
  options: InspectOptions,
): Promise<IdentifiedServer> {
  const { version, lockfile, resolvedAsOf } = listed ?? {};
  const pin = version && lockfile ? { version, lockfile, resolvedAsOf } : options.pin;
  const server = (await identifyServer(subject, listed, { ...options, pin })) ?? unreadable();
  if (listed && server.artifact.hash !== listed.hash) {
    throw new CollectError('unsupported', 'The server changed while it was being audited. Audit it again.');
  }
  return server;
}
