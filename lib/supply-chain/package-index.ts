import { satisfies as satisfiesPython, validRange as validPythonRange } from '@renovatebot/pep440';
import semver from 'semver';
import type { z } from 'zod';
import { normalName } from '@/lib/audit/collect/pypi/requirement';
import type { Dependencies, Dependency, Ecosystem } from '@/lib/audit/model/dependencies';
import { AUDITED_STAGES, type Stage } from '@/lib/inventory/stages';
import { db, type Prisma, type Tx } from '@/lib/platform/db';
import { fieldError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { pageArgs, toPage } from '@/lib/platform/paging';
import type { packagePageSchema, packageQuerySchema, PackageUse } from './schemas';

/** Well within what an index entry of PostgreSQL may hold. */
const MAX_CHARS = 256;

const indexed = (text: string): string => storable(text.slice(0, MAX_CHARS));

/** Replaces a revision's rows with those of its tree. */
export async function indexPackages(tx: Tx, revisionId: string, tree: Dependencies | null): Promise<void> {
  await tx.containedPackage.deleteMany({ where: { revisionId } });
  if (!tree) return;
  const row = ({ ecosystem, name, version }: Dependency, relation: PackageUse['relation']) => ({
    ...{ revisionId, ecosystem, relation },
    name: indexed(name.toLowerCase()),
    version: indexed(version),
  });
  const data = [
    ...(tree.root ? [row(tree.root, 'itself')] : []),
    ...tree.packages.map((entry) => row(entry, entry.direct ? 'direct' : 'indirect')),
  ];
  await tx.containedPackage.createMany({ data });
}

/** Either notation works for either ecosystem, since whoever reads an advisory copies the range as it stands. */
function matcherFor(wanted: string): (entry: { ecosystem: string; version: string }) => boolean {
  const npmRange = semver.validRange(wanted.replaceAll(',', ' ').replace(/(?<![<>=!~])==(?!=)/g, '='));
  const pythonRange = validPythonRange(wanted) ? wanted : null;
  if (!npmRange && !pythonRange && !/^\w[\w.+:~-]*$/.test(wanted)) {
    throw fieldError('version', `"${wanted}" is no version or range. Write it like 1.2.3, <1.2.4 or >=1.0, <2.`);
  }
  return ({ ecosystem, version }) => {
    if (version === wanted) return true;
    const near = semver.valid(version) && ecosystem === 'npm' ? version : semver.coerce(version.replace(/^\d+:/, ''));
    if (pythonRange && (ecosystem === 'pypi' || !npmRange)) {
      return satisfiesPython(ecosystem === 'pypi' ? version : String(near), pythonRange, { prereleases: true });
    }
    return Boolean(npmRange && near && semver.satisfies(near, npmRange, { includePrerelease: true }));
  };
}

/** Which live revisions and candidates contain a package. */
export async function findPackage(
  query: z.output<typeof packageQuerySchema>,
): Promise<z.output<typeof packagePageSchema>> {
  const audited = { stage: { in: AUDITED_STAGES } };
  const name = (query.name ?? '').toLowerCase();
  const named: Prisma.ContainedPackageWhereInput = {
    OR: [{ name }, { ecosystem: 'pypi', name: normalName(name) }],
    ecosystem: query.ecosystem,
    revision: { OR: [{ liveOf: audited }, { candidateOf: audited }] },
  };
  const matches = query.version ? matcherFor(query.version) : null;
  const versions = matches && (await db().containedPackage.groupBy({ by: ['ecosystem', 'version'], where: named }));
  const where = matches && versions ? { AND: [named], OR: versions.filter(matches) } : named;

  const server = { select: { id: true, name: true, stage: true, liveId: true } };
  const [rows, total, searched, unknown] = await Promise.all([
    db().containedPackage.findMany({
      where,
      include: { revision: { select: { server } } },
      orderBy: { id: 'asc' },
      ...pageArgs(query),
    }),
    db().containedPackage.count({ where }),
    db().server.count({ where: { ...audited, live: { treeKnown: true } } }),
    db().server.count({ where: { ...audited, live: { treeKnown: false } } }),
  ]);
  const page = toPage(rows, total, query, ({ revision: { server: holder }, revisionId, ...row }): PackageUse => ({
    ...row,
    ecosystem: row.ecosystem as Ecosystem,
    relation: row.relation as PackageUse['relation'],
    server: { id: holder.id, name: holder.name, stage: holder.stage as Stage },
    revision: holder.liveId === revisionId ? 'live' : 'candidate',
  }));
  return { ...page, servers: { searched, unknown } };
}
