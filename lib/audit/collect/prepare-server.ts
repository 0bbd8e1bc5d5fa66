import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Artifact, AuditSubject } from '@/lib/audit/model/snapshot';
import { CollectError } from './collect-error';
import { identifyLocal, prepareLocal } from './local/prepare-local';
import { preparePackage } from './npm/prepare-package';
import type { IdentifiedServer, PreparedServer } from './prepared-server';
import { preparePypi } from './pypi/prepare-pypi';

/** Null for a source whose code Gatehouse cannot get at. */
export async function prepareServer(subject: AuditSubject, options: CollectOptions): Promise<PreparedServer | null> {
  const { source } = subject.settings;
  if (source.type === 'oci') return (await import('./oci/prepare-image')).prepareImage(source, subject, options);
  if (source.type === 'npm') return preparePackage(source, subject, options);
  if (source.type === 'pypi') return preparePypi(source, subject, options);
  if (source.type === 'git') return (await import('./git/prepare-git')).prepareGit(source, subject, options);
  return source.type === 'command' || source.type === 'folder' ? prepareLocal(source, subject, options) : null;
}

/** For an inspection. A folder or a repository that cannot be made ready to start still has files to read. */
export async function identifyServer(
  subject: AuditSubject,
  listed: Artifact | null | undefined,
  options: CollectOptions,
): Promise<IdentifiedServer | null> {
  const { source } = subject.settings;
  if (source.type !== 'command' && source.type !== 'folder' && source.type !== 'git') {
    return prepareServer(subject, options);
  }
  const pinnedCommit = listed?.hash ?? options.pinnedCommit;
  const filesAlone = async (): Promise<IdentifiedServer> =>
    source.type === 'git'
      ? (await import('./git/prepare-git')).identifyGit(source, subject, { ...options, pinnedCommit })
      : identifyLocal(source, subject, options, listed?.hash);
  if (listed) return filesAlone();
  return prepareServer(subject, options).catch(async (error: unknown) => {
    if (!(error instanceof CollectError) || ['unreachable', 'timeout'].includes(error.code)) throw error;
    return { ...(await filesAlone()), isUnresolved: error.code === 'install-failed' };
  });
}

/**
 * The artifact to go with a saved catalogue. Such a catalogue is for a server that cannot be run here, so a Python
 * index or an image's registry is asked only when the catalogue names a hash that nothing else can confirm.
 */
export async function artifactForSaved(
  subject: AuditSubject,
  hash: string | null,
  options: CollectOptions,
): Promise<Artifact | null> {
  const { source } = subject.settings;
  if ((source.type === 'pypi' || source.type === 'oci') && hash === null) return null;
  if (source.type === 'git') return (await identifyServer(subject, null, options))?.artifact ?? null;
  if (source.type === 'command' || source.type === 'folder') {
    const written = await prepareLocal(source, subject, options, true).catch((error: unknown) => {
      // A command on somebody's laptop is just what a saved catalogue is for.
      if (error instanceof CollectError && ['path-refused', 'unsupported'].includes(error.code)) return null;
      throw error;
    });
    if (hash === null || hash === written?.artifact.hash) return written?.artifact ?? null;
  }
  return (await prepareServer(subject, options))?.artifact ?? null;
}
