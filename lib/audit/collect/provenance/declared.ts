import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { claimedRepositorySchema, type ClaimedRepository } from '@/lib/audit/model/release';
import { shorten } from '@/lib/audit/text/shorten';
import type { Contents } from '../contents/contents';
import { redactExcerpt } from '../leaks/scan-text';
import { MEGABYTE } from '../limits';
import { INSTALL_EVENTS } from '../npm/lockfile';
import { parseJson } from '../parse-json';
import { npmManifestSchema, type NpmManifest } from './packument';
import { commitOf, folderOf, isOnForge, repositoryUrl } from './repository-url';

/** What a server says of itself. */
export const declaredSchema = z.object({
  repository: claimedRepositorySchema.nullable(),
  licence: z.string().nullable(),
  /** Its install scripts, by event. */
  commands: z.record(z.string(), z.string()),
});
export type Declared = z.infer<typeof declaredSchema>;

const MAX_COMMAND_CHARS = 8000;
const NOTHING: Declared = { repository: null, licence: null, commands: {} };

function claimOf(written: string | undefined, directory?: string, commit?: string): ClaimedRepository | null {
  const found = repositoryUrl(written);
  return (
    found && {
      url: found.url,
      directory: folderOf(directory) ?? found.directory,
      commit: commitOf(commit),
      attested: false,
    }
  );
}

function licenceOf(...candidates: (string | undefined)[]): string | null {
  const licence = candidates
    .map((text) => text?.trim().split('\n')[0]?.trim())
    .find((text) => text && text !== 'UNKNOWN');
  return licence ? shorten(licence, 100) : null;
}

export function hasInstallScript({ scripts }: NpmManifest): boolean {
  return INSTALL_EVENTS.some((event) => scripts[event]);
}

export function declaredByNpm({ repository, gitHead, license, licenses, scripts }: NpmManifest): Declared {
  const events = INSTALL_EVENTS.filter((event) => scripts[event]);
  return {
    repository: claimOf(repository?.url, repository?.directory, gitHead),
    licence: licenceOf(license, licenses.join(' OR ')),
    commands: Object.fromEntries(
      events.map((event) => [event, redactExcerpt(shorten(scripts[event] ?? '', MAX_COMMAND_CHARS))]),
    ),
  };
}

export function declaredByLabels(labels: Record<string, string>): Declared {
  const label = (name: string): string | undefined => labels[`org.opencontainers.image.${name}`];
  return {
    ...NOTHING,
    repository: claimOf(label('source'), undefined, label('revision')),
    licence: licenceOf(label('licenses')),
  };
}

function claimAmong(links: [label: string, url: string][]): ClaimedRepository | null {
  const labelled = links.find(([label]) =>
    /^(source|sourcecode|repository|repo|code|github|gitlab)$/i.test(label.replace(/[\W_]/g, '')),
  );
  const home = links.find(([label, url]) => /home|issue|bug|tracker/i.test(label) && isOnForge(url));
  return claimOf((labelled ?? home)?.[1]);
}

const classifiedLicence = (classifiers: string[]): string | undefined =>
  classifiers
    .findLast((line) => line.startsWith('License ::'))
    ?.split('::')
    .at(-1);

/** A wheel's METADATA or a source archive's PKG-INFO. */
function declaredByMetadata(text: string): Declared {
  const lines = (text.split(/\r?\n\r?\n/, 1)[0] ?? '').split(/\r?\n/);
  const all = (name: string): string[] =>
    lines.filter((line) => line.toLowerCase().startsWith(`${name}:`)).map((line) => line.slice(name.length + 1).trim());
  const links = [...all('project-url'), ...all('home-page').map((url) => `Home,${url}`)].map(
    (line): [string, string] => {
      const [label = '', ...url] = line.split(',');
      return [label, url.join(',').trim()];
    },
  );
  const licence = licenceOf(all('license-expression')[0], classifiedLicence(all('classifier')), all('license')[0]);
  return { ...NOTHING, repository: claimAmong(links), licence };
}

const projectSchema = z.object({
  license: z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]).catch(''),
  classifiers: z.array(z.string()).catch([]),
  urls: z.record(z.string(), z.string()).catch({}),
});

function declaredByPyproject(text: string): Declared {
  try {
    const { license, classifiers, urls } = projectSchema.parse(parseToml(text).project);
    return {
      ...NOTHING,
      repository: claimAmong(Object.entries(urls)),
      licence: licenceOf(license, classifiedLicence(classifiers)),
    };
  } catch {
    return NOTHING;
  }
}

function declaredByPackageJson(text: string): Declared {
  const manifest = parseJson(text, npmManifestSchema);
  return manifest ? declaredByNpm(manifest) : NOTHING;
}

const MANIFESTS = [
  { isPython: false, path: /^package\.json$/, read: declaredByPackageJson },
  { isPython: true, path: /^(?:[^/]+\.dist-info\/METADATA|PKG-INFO)$/, read: declaredByMetadata },
  { isPython: true, path: /^pyproject\.toml$/, read: declaredByPyproject },
];

/** Read from its own files, since a registry's copy of a manifest is whatever the publisher sent with it. */
export async function declaredIn(contents: Contents, pythonOnly: boolean): Promise<Declared> {
  const find = (pattern: RegExp): string | undefined =>
    contents.files.find(({ path, size }) => size <= 8 * MEGABYTE && pattern.test(path))?.path;
  const manifest = MANIFESTS.find(({ isPython, path }) => (isPython || !pythonOnly) && find(path));
  const file = manifest && find(manifest.path);
  const declared = file ? manifest.read(new TextDecoder().decode(await contents.read(file))) : NOTHING;
  const licenceFile = find(/^(?:[^/]+\.dist-info\/(?:licenses\/)?)?(?:LICEN[CS]E|COPYING)[\w.-]{0,20}$/i);
  // npm builds an addon unasked when it finds this file.
  const buildsAddon =
    !pythonOnly && find(/^binding\.gyp$/) && !declared.commands.install && !declared.commands.preinstall;
  return {
    ...declared,
    licence: declared.licence ?? (licenceFile ? `SEE LICENSE IN ${licenceFile.split('/').at(-1)}` : null),
    commands: { ...declared.commands, ...(buildsAddon && { install: 'node-gyp rebuild' }) },
  };
}
