import { isBehaviour } from '@/lib/audit/model/behaviour';
import { traitsOf } from '@/lib/audit/model/inspection';
import type { Source } from '@/lib/audit/model/launch';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { keepParts } from '@/lib/audit/report/reported-snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { compareText } from '@/lib/audit/snapshot/json';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { footprintOf } from '@/lib/audit/suites/runtime/footprint';
import type { BaselineServer } from './baseline-file';

const inNameOrder = (entries: unknown[]): unknown[] => entries.toSorted((a, b) => compareText(nameOf(a), nameOf(b)));

/** The source as it would be in a checkout somewhere else. */
function moved(source: Source, to: Source): Source {
  if (source.type === 'folder' && to.type === 'folder') return { ...source, path: to.path };
  return source.type === 'command' && to.type === 'command' ? { ...source, cwd: to.cwd } : source;
}

/** What this audit did not observe, as when a suite was left out, is kept from the earlier entry. */
export function baselineServerOf(
  { name, target, behaviour, inspection = {} }: AuditedServer,
  { settings, artifact, catalogue, listing }: Snapshot,
  earlier: BaselineServer | undefined,
): BaselineServer {
  const { source } = settings;
  const nowhere = source.type === 'folder' ? { ...source, path: '.' } : { ...source, cwd: null };
  const isOwnCode = artifact?.type === 'files';
  const { snapshot: _, ...kept } = earlier ?? {};
  return {
    ...kept,
    name,
    target: source.type === 'folder' ? name : target,
    ...(isBehaviour(behaviour) && { footprint: footprintOf(behaviour) }),
    ...traitsOf(inspection),
    snapshot: {
      settings: { ...settings, source: moved(source, nowhere) },
      artifact: artifact && !isOwnCode ? { ...artifact, lockfile: null } : null,
      listing,
      ...catalogue,
      tools: inNameOrder(catalogue.tools),
      prompts: inNameOrder(catalogue.prompts),
      resources: [],
    },
  };
}

export function snapshotOf({ snapshot: { settings, artifact, listing, ...catalogue } }: BaselineServer): Snapshot {
  return buildSnapshot({ settings, artifact, listing, catalogue });
}

/**
 * The approved snapshot, less what differs in every build: where the checkout lies, the hash of its own files, and the
 * lockfile's text. The code and the dependencies are compared by their traits.
 */
export function asGateCompares(approved: Snapshot, current: Snapshot): Snapshot {
  const { settings, artifact, catalogue, listing } = approved;
  const rebuilt = buildSnapshot({
    settings: { ...settings, source: moved(settings.source, current.settings.source) },
    artifact: artifact && { ...artifact, lockfile: current.artifact?.lockfile ?? null },
    catalogue,
    listing,
  });
  const isOwnCode = current.artifact?.type === 'files';
  return keepParts(
    rebuilt,
    Object.keys(approved.parts).filter((part) => !(isOwnCode && part === 'artifact')),
  );
}
