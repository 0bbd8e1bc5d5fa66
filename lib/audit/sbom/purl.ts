import { PackageURL } from 'packageurl-js';
import { ecosystemSchema, type Dependencies, type PackageId } from '@/lib/audit/model/dependencies';

export function purlOf({ ecosystem, name, version }: PackageId, system: Dependencies['distribution']): string | null {
  const slash = ecosystem === 'npm' ? name.indexOf('/') : -1;
  const vendor = { npm: name.slice(0, Math.max(0, slash)), pypi: '', deb: 'debian', apk: 'alpine' }[ecosystem];
  const distribution = ecosystem === 'deb' || ecosystem === 'apk' ? system : undefined;
  const qualifiers = distribution?.version ? { distro: `${distribution.id}-${distribution.version}` } : undefined;
  try {
    const namespace = distribution?.id || vendor || undefined;
    return new PackageURL(ecosystem, namespace, name.slice(slash + 1), version, qualifiers, undefined).toString();
  } catch {
    return null;
  }
}

/** Null for what is no package URL, and 'other' for an ecosystem whose trees are not read. */
export function packageAt(purl: string): PackageId | 'other' | null {
  try {
    // Many tools leave the @ of an npm scope unescaped.
    const { type, namespace, name, version } = PackageURL.fromString(purl.replace(/^pkg:npm\/@/, 'pkg:npm/%40'));
    const ecosystem = ecosystemSchema.safeParse(type).data;
    if (!ecosystem) return 'other';
    return {
      ecosystem,
      name: ecosystem === 'npm' && namespace ? `${namespace}/${name}` : name,
      version: version ?? '',
    };
  } catch {
    return null;
  }
}
