import semver from 'semver';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { recall, remember } from '../cache';
import { releaseTime, resolveTree } from './install';
import { lockfileText, parseLockfile, rootDependencies, type Lockfile } from './lockfile';
import { isRegistryDown } from './npm-cli';

export interface Tree {
  lockfile: Lockfile;
  resolvedAsOf?: string;
}

/** The packages of one repository are published one after another, in any order. */
const RELEASE_WINDOW_MS = 3600_000;

const versionKey = (name: string, version: string): string =>
  `${process.env.npm_config_registry ?? ''} ${name}@${version}`;
const choiceKey = (name: string, version: string): string => `as released ${versionKey(name, version)}`;
const noBetterKey = ({ lockfile }: Tree): string => `no better as released ${lockfileText(lockfile)}`;
const versionOf = (name: string, { lockfile }: Tree): string => rootDependencies(lockfile)[name] ?? '';

/** What a user would get today, unless an earlier audit found that this version needs its release day's tree. */
export async function resolvePackage(name: string, spec: string, options: CollectOptions): Promise<Tree> {
  const known = semver.valid(spec) ? await chosenTree(name, spec, options) : null;
  if (known) return known;
  const today = await todaysTree(name, spec, options);
  return (await chosenTree(name, versionOf(name, today), options)) ?? today;
}

/** An exact version falls back on its last resolution while the registry is down. A tag or a range cannot. */
async function todaysTree(name: string, spec: string, options: CollectOptions): Promise<Tree> {
  try {
    const { packages } = await resolveTree({ [name]: spec }, `${name}@${spec}`, options);
    const version = packages[`node_modules/${name}`]?.version ?? spec;
    const lockfile = { packages: { ...packages, '': { dependencies: { [name]: version } } } };
    await remember(options.cacheDir, versionKey(name, version), lockfileText(lockfile));
    return { lockfile };
  } catch (error) {
    const earlier = isRegistryDown(error) ? await recall(options.cacheDir, versionKey(name, spec)) : null;
    if (earlier === null) throw error;
    options.onProgress?.(`The registry cannot be reached; using the cached ${name}@${spec}`);
    return { lockfile: parseLockfile(earlier) };
  }
}

/** Null when it is today's tree, was no better than today's before, or the registry keeps no times. */
export async function releaseDayTree(name: string, today: Tree, options: CollectOptions): Promise<Tree | null> {
  if ((await recall(options.cacheDir, noBetterKey(today))) !== null) return null;
  const version = versionOf(name, today);
  const released = await releaseTime(name, version, options);
  if (released === null) return null;
  const resolvedAsOf = released.toISOString().slice(0, 10);
  const before = new Date(released.getTime() + RELEASE_WINDOW_MS);
  const lockfile = await resolveTree({ [name]: version }, `${name}@${version} as of ${resolvedAsOf}`, options, before);
  if (lockfileText(lockfile) !== lockfileText(today.lockfile)) return { lockfile, resolvedAsOf };
  await settleTree(name, today, null, options);
  return null;
}

/** Records the tree that worked better than today's, or that none did. */
export function settleTree(name: string, today: Tree, better: Tree | null, options: CollectOptions): Promise<void> {
  if (better === null) return remember(options.cacheDir, noBetterKey(today), '');
  const text = JSON.stringify({ ...better.lockfile, resolvedAsOf: better.resolvedAsOf });
  return remember(options.cacheDir, choiceKey(name, versionOf(name, today)), text);
}

export async function chosenTree(name: string, version: string, { cacheDir }: CollectOptions): Promise<Tree | null> {
  const text = await recall(cacheDir, choiceKey(name, version));
  return text === null ? null : { lockfile: parseLockfile(text), resolvedAsOf: String(JSON.parse(text).resolvedAsOf) };
}
