import { compare, explain, valid } from '@renovatebot/pep440';
import { z } from 'zod';
import type { Listing } from '@/lib/audit/model/release';
import { groupBy } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import type { InspectOptions } from '../inspect-context';
import { historyOf, type Published } from './history';
import { accountsOf, GONE, type Listed, type Pinned } from './listed';
import { PAGE_TYPES, readProjectPage, versionInName, type IndexedFile, type ProjectPage } from './project-page';
import { checkPythonAttestation } from './python-attestation';
import { withPythonIndex, type PythonIndex } from './python-index';
import { jsonOf, noAnswer, Unlisted } from './registry';

const NOT_SIGNED = { status: 'off', reason: 'A Python index does not sign its files.' } as const;
const ownershipSchema = z.object({
  ownership: z.object({ organization: z.string().nullish(), roles: z.array(z.object({ user: z.string() })) }),
});

/** What the user's Python index says of a package now. */
export function listPypi(
  pinned: Pinned,
  filename: string,
  rival: string | undefined,
  options: InspectOptions,
): Promise<Listed> {
  return withPythonIndex(options, async (index) => {
    const { page, project } = await findProject(index, pinned.name, filename);
    const { files } = project;
    const byVersion = groupBy(files, (file) => explain(versionInName(file.filename))?.public ?? '');
    byVersion.delete('');
    const own = files.find((file) => file.filename === filename);
    const version = explain(versionInName(filename))?.public ?? pinned.version;
    const all = [...byVersion].map(published);
    const isPreview = (other: string): boolean => explain(other)?.is_prerelease ?? false;
    const lower = all
      .filter(
        (other) =>
          valid(version) && compare(other.version, version) < 0 && (isPreview(version) || !isPreview(other.version)),
      )
      .sort((a, b) => compare(b.version, a.version));
    const maintainers = await maintainersOf(pinned.name, index, page);
    return {
      listing: {
        hashes: own ? hashesOf(own) : null,
        publisher: null,
        maintainers,
        withdrawn: withdrawalOf(project, own),
        ...historyOf(all, version, lower),
        signature: NOT_SIGNED,
        attestation: own ? await checkPythonAttestation(pinned, own, { index, page, files }, options) : GONE,
      },
      rivalMaintainers: rival && maintainers.length > 0 ? await maintainersOf(rival, index, page) : [],
    };
  });
}

/** The first index that has the file. It is called gone only when every index has answered. */
async function findProject(
  index: PythonIndex,
  name: string,
  filename: string,
): Promise<{ page: URL; project: ProjectPage }> {
  let withoutFile: { page: URL; project: ProjectPage } | undefined;
  let last = noAnswer('pip is missing, or has no index');
  let failed: typeof last | undefined;
  for (const address of index.addresses.filter((url) => /^https?:/.test(url))) {
    const page = new URL(`${name}/`, address);
    last = await index.ask(page, PAGE_TYPES);
    const project = readProjectPage(last);
    if (project?.files.some((file) => file.filename === filename)) return { page, project };
    if (project) withoutFile ??= { page, project };
    else if (last.status !== 404) failed ??= last;
  }
  if (withoutFile && !failed) return withoutFile;
  throw new Unlisted(failed ?? last);
}

function published([version, files]: [string, IndexedFile[]]): Published {
  const [time] = files.flatMap((file) => file['upload-time'] ?? []).sort();
  const attested = files.every((file) => file.provenance);
  return { version: shorten(version, 256), time, publisher: null, attested, hasInstallScript: null };
}

function hashesOf({ hashes: { sha256 } }: IndexedFile): string[] {
  return sha256 ? [`sha256:${shorten(sha256, 100).toLowerCase()}`] : [];
}

function withdrawalOf(
  { 'project-status': { status, reason = '' } }: ProjectPage,
  own?: IndexedFile,
): Listing['withdrawn'] {
  if (own?.yanked && status !== 'quarantined') {
    return { how: 'yanked', reason: own.yanked === true ? '' : shorten(own.yanked, 300) };
  }
  const how = (['quarantined', 'deprecated', 'archived'] as const).find((known) => known === status);
  return how ? { how, reason: shorten(reason, 300) } : null;
}

/** From PyPI's JSON API. Empty on an index without it. */
async function maintainersOf(name: string, index: PythonIndex, page: URL): Promise<string[]> {
  const reply = await index.ask(new URL(`../../pypi/${name}/json`, page), 'application/json');
  const { organization, roles = [] } = jsonOf(reply, ownershipSchema)?.ownership ?? {};
  const names = [...roles.map(({ user }) => user), ...(organization ? [`${organization} (organisation)`] : [])];
  return accountsOf(names.map((account) => shorten(account, 100)));
}
