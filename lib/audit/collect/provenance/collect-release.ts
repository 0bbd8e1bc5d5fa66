import path from 'node:path';
import type { Attestation, ClaimedRepository, InstallScript, Release } from '@/lib/audit/model/release';
import type { Artifact } from '@/lib/audit/model/snapshot';
import type { Collector, InspectContext } from '../inspect-context';
import { jsonCache } from '../json-cache';
import { packageAt, parseLockfile } from '../npm/lockfile';
import { isPythonLockfile, isWheel, parsePythonLockfile, type Distribution } from '../pypi/lockfile';
import { declaredByLabels, declaredIn, declaredSchema, type Declared } from './declared';
import type { Listed } from './listed';
import { Unlisted } from './registry';
import { commitOf, folderOf, repositoryUrl } from './repository-url';
import { isReleaseTag, requestedBy } from './requested';
import { resemblanceOf } from './resemblance';
import { tagTarget } from './tag-target';

/** Raised when the same files would be read differently. */
const READER_VERSION = 1;

/** The registry is asked on every audit, because a pinned package is reinstalled from the cache. */
export const collectRelease: Collector<'release'> = async (context) => {
  const { artifact, subject } = context;
  const { source } = subject.settings;
  const type =
    source.type === 'npm' || source.type === 'pypi' || source.type === 'git' || source.type === 'oci'
      ? source.type
      : 'local';
  const { name, version, hash } = artifact;
  const file = type === 'pypi' ? (distributionsOf(artifact).find((own) => own.name === name)?.filename ?? null) : null;
  const requested = requestedBy(source);
  const resembles = type === 'npm' || type === 'pypi' ? resemblanceOf(type, name) : null;

  const [inFiles, answer] = await Promise.all([
    declaredBy(context, type),
    askRegistry(context, type, file, resembles?.name),
  ]);
  const listed = answer instanceof Unlisted ? undefined : answer;
  const listing = listed?.listing ?? null;
  const declared = inFiles ?? listed?.declared;
  const isSamePublisher = listed?.rivalMaintainers.some((account) => listing?.maintainers.includes(account));
  // Only the registry's copy of the manifest has the commit that it was published from.
  const written = declared?.repository ?? listed?.declared?.repository ?? null;
  const claimed = written && { ...written, commit: listed?.declared?.repository?.commit ?? written.commit };
  return {
    ...{ type, name, version, hash, file },
    requested,
    ...(isReleaseTag(requested) && { tagTarget: await tagTarget(context) }),
    repository: fetchedRepository(context) ?? withAttestation(claimed, listing?.attestation),
    ...(declared && { licence: declared.licence }),
    installScripts:
      type === 'oci' ? [] : installScriptsOf(artifact, { ...listed?.declared?.commands, ...inFiles?.commands }),
    resembles: isSamePublisher ? null : resembles,
    listing,
    unlisted: answer instanceof Unlisted ? answer.message : null,
  };
};

async function askRegistry(
  { artifact: { name, version, hash }, options }: InspectContext,
  type: Release['type'],
  file: string | null,
  rival: string | undefined,
): Promise<Listed | Unlisted | undefined> {
  const pinned = { name, version: version ?? '', hash };
  try {
    if (type === 'npm') return await (await import('./list-npm')).listNpm(pinned, rival, options);
    if (type === 'pypi') return await (await import('./list-pypi')).listPypi(pinned, file ?? '', rival, options);
  } catch (error) {
    if (error instanceof Unlisted) return error;
    throw error;
  }
  return undefined;
}

/** Undefined when its files cannot be read. */
async function declaredBy(context: InspectContext, type: Release['type']): Promise<Declared | undefined> {
  if (type === 'oci') {
    const { config, annotations } = await (await import('../oci/layers')).inspectedImage(context);
    return declaredByLabels({ ...config.config.Labels, ...annotations });
  }
  const read = (): Promise<Declared | undefined> =>
    context
      .contents()
      .then((contents) => declaredIn(contents, type === 'pypi'))
      .catch(() => void context.options.signal?.throwIfAborted());
  // Only a package's hash covers exactly the files that are read.
  if (type !== 'npm' && type !== 'pypi') return read();
  const cache = jsonCache(path.join(context.options.cacheDir, 'inspected', 'declared'), declaredSchema);
  const key = [READER_VERSION, context.artifact.hash];
  const kept = await cache.read(key);
  const declared = kept ?? (await read());
  if (declared && !kept) await cache.write(key, declared);
  return declared;
}

function fetchedRepository({ subject, artifact }: InspectContext): ClaimedRepository | null {
  const { source } = subject.settings;
  const url = source.type === 'git' && repositoryUrl(source.url)?.url;
  return url ? { url, directory: folderOf(source.directory), commit: commitOf(artifact.hash), attested: false } : null;
}

/** A claim that the attestation contradicts stays as it is, unattested, for the rules to report. */
function withAttestation(claimed: ClaimedRepository | null, attestation?: Attestation): ClaimedRepository | null {
  if (attestation?.status !== 'verified' || !attestation.repository) return claimed;
  const { repository: url, commit } = attestation;
  if (claimed && claimed.url.toLowerCase() !== url.toLowerCase()) return claimed;
  return { url, directory: claimed?.directory ?? null, commit: commit ?? claimed?.commit ?? null, attested: true };
}

function distributionsOf({ lockfile }: Artifact): Distribution[] {
  return lockfile && isPythonLockfile(lockfile) ? parsePythonLockfile(lockfile).distributions : [];
}

function installScriptsOf(artifact: Artifact, commands: Record<string, string>): InstallScript[] {
  const { name, lockfile } = artifact;
  const packages = lockfile && !isPythonLockfile(lockfile) ? parseLockfile(lockfile).packages : {};
  const scripted = new Set([
    ...(Object.keys(commands).length > 0 ? [name] : []),
    ...Object.entries(packages)
      .filter(([location, entry]) => location !== '' && entry.hasInstallScript)
      .map(([location, entry]) => entry.name ?? packageAt(location)),
    // Without a wheel, installing runs the package's build.
    ...distributionsOf(artifact).flatMap((file) => (isWheel(file) ? [] : [file.name])),
  ]);
  return [...scripted]
    .sort()
    .map((one) => ({ package: one, own: one === name, commands: one === name ? commands : {} }));
}
