import { readdirSync } from 'node:fs';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { flagValues, mountsOf, readRunFlags } from '@/lib/audit/model/run-flags';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import type { PreparedServer } from '../prepared-server';
import { PRELOAD_FILE } from '../sandbox/image-launcher';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { findInImage } from '../sandbox/resolve-links';
import { INSIDE, SERVER_LIMITS, type SandboxSpec } from '../sandbox/spec';
import { applicationFiles } from './application-files';
import { imageLaunch, variablesOf, type ImageSource } from './image-launch';
import { OWN_PLATFORM, platformOf, pullImage, type PulledImage } from './pull';
import { DIGEST, parseReference, type Reference } from './reference';
import { rootFileSystem } from './root-file-system';

function versionOf({ tag, digest }: Reference): string {
  return tag ?? digest ?? 'latest';
}

/** A pin from before the source was changed to another image or tag does not hold. */
function pinnedDigest(reference: Reference, { pin }: CollectOptions): string | null {
  const [name, digest = ''] = pin?.lockfile.trim().split('@') ?? [];
  return pin?.version === versionOf(reference) && name === reference.name && DIGEST.test(digest) ? digest : null;
}

export async function prepareImage(
  source: ImageSource,
  subject: AuditSubject,
  options: CollectOptions,
): Promise<PreparedServer> {
  const reference = parseReference(source.image);
  const image = await pullImage(
    { ...reference, digest: reference.digest ?? pinnedDigest(reference, options) },
    options,
  );
  const { name } = reference;
  return {
    // The digest names every layer, so it is all that a later audit needs to get the same files.
    artifact: {
      type: 'oci',
      name,
      version: versionOf(reference),
      hash: image.digest,
      lockfile: `${name}@${image.digest}`,
    },
    contents: async () =>
      applicationFiles(await rootFileSystem(image, options), imageLaunch(image.config, source), source.args),
    install: () => imageSpec(image, source, subject, options),
  };
}

/** Of the run flags, only variables, the entry point and the working folder count. A mount becomes an empty folder. */
async function imageSpec(
  image: PulledImage,
  source: ImageSource,
  { settings, credentials }: AuditSubject,
  options: CollectOptions,
): Promise<SandboxSpec> {
  const refuse = (problem: string): never => {
    throw new CollectError('unsupported', `${image.reference.name} ${problem}`);
  };
  const platform = platformOf(image.config);
  if (platform !== OWN_PLATFORM) {
    refuse(`is built for ${platform}, and this machine runs ${OWN_PLATFORM}. ${FIXES[options.surface].catalogue}`);
  }
  const launch = imageLaunch(image.config, source);
  const argv = [...launch.command, ...launchArguments(source.args, credentials)];
  if (argv.length === 0) refuse('has no entry point or command. Give the command after the image’s name.');
  if ([...argv, launch.cwd, ...launch.path].some((word) => word.includes('\0'))) {
    refuse('has a NUL character in its command, which no program can be given. Build it again.');
  }

  const { flags } = readRunFlags(source.runFlags);
  const passed = flagValues(flags, '-e', '--env');
  const written = variablesOf(launchArguments(passed, credentials));
  const unset = [...settings.envNames, ...passed.filter((word) => !word.includes('='))].filter(
    (name) => !Object.hasOwn(written, name) && !launch.env[name],
  );
  const given = { ...written, ...launchEnvironment(unset, credentials) };

  const root = await rootFileSystem(image, options);
  const preload = (await root.text(PRELOAD_FILE))?.trim();
  const cwd = findInImage(root.folder, launch.cwd);
  const mounted = [...mountsOf(flags).map(({ target }) => target), ...Object.keys(image.config.config.Volumes)];
  const named = foldersNamedBy([...argv.slice(1), ...Object.values(given), ...mounted], launch.cwd);
  // An empty folder must not hide what the image has there.
  const scratch = [...named, launch.cwd].flatMap((folder) => {
    const found = findInImage(root.folder, folder);
    if (!found) return folder.includes('\0') ? [] : [folder];
    return found.stats.isDirectory() && readdirSync(root.folder + found.real).length === 0 ? [found.real] : [];
  });
  return {
    ...{ argv, cwd: cwd?.real ?? launch.cwd, path: launch.path, scratch: [...new Set(scratch)] },
    env: { ...(preload && { LD_PRELOAD: preload.replace(/\s+/g, ' ') }), ...launch.env, ...given },
    mounts: [{ source: root.folder, target: INSIDE.image }],
    ...{ links: {}, hiddenPaths: [], limits: SERVER_LIMITS },
  };
}
