import { steadyCard } from '@/lib/audit/card/card-catalogue';
import type { Artifact, Snapshot, SnapshotContent } from '@/lib/audit/model/snapshot';
import { digestOf } from '@/lib/platform/hash';
import { compareText, sortedSet } from './json';
import { hashEntry } from './normalise';
import { nameOf } from './tools';

const DIGEST_VERSION = 1;

/** Header names differ only by spelling, not by case. */
export function headerSet(names: readonly string[]): string[] {
  return sortedSet(names.map((name) => name.toLowerCase()));
}

/** The lockfile says what was installed, so how it was arrived at is no part of an artifact's identity. */
export function pinnedPartOf({ type, name, version, hash, lockfile }: Artifact): Artifact {
  return { type, name, version, hash, lockfile };
}

export function buildSnapshot({ settings, artifact, catalogue, listing }: SnapshotContent): Snapshot {
  const tools = catalogue.tools
    .map((tool) => ({ name: nameOf(tool), hash: hashEntry(tool) }))
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.hash, b.hash));
  const values = {
    source: settings.source,
    envNames: sortedSet(settings.envNames),
    headerNames: headerSet(settings.headerNames),
    scopes: sortedSet(settings.scopes),
    destinations: sortedSet(settings.destinations),
    networkRules: settings.networkRules,
    identityProvider: settings.identityProvider,
    auditLogging: settings.auditLogging,
    artifact: artifact && pinnedPartOf(artifact),
    tools: tools.map((tool) => tool.hash),
    prompts: catalogue.prompts.map(hashEntry).sort(),
    resourceTemplates: catalogue.resourceTemplates.map(hashEntry).sort(),
    instructions: catalogue.instructions,
    ...(catalogue.card && { card: steadyCard(catalogue.card) }),
  };
  const parts = Object.fromEntries(Object.entries(values).map(([part, value]) => [part, digestOf(value)]));
  const digest = digestOf({ digestVersion: DIGEST_VERSION, parts });
  return { settings, artifact, catalogue, listing, digest, digestVersion: DIGEST_VERSION, parts, tools };
}
