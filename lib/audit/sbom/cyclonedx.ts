import { Enums, Models, Serialize, SPDX, Spec } from '@cyclonedx/cyclonedx-library';
import { packageKey, type Dependencies, type Dependency } from '@/lib/audit/model/dependencies';
import { purlOf } from './purl';

const ALGORITHMS = new Map([
  ['sha1', Enums.HashAlgorithm['SHA-1']],
  ['sha256', Enums.HashAlgorithm['SHA-256']],
  ['sha384', Enums.HashAlgorithm['SHA-384']],
  ['sha512', Enums.HashAlgorithm['SHA-512']],
]);

function componentOf(entry: Dependency, type: Enums.ComponentType, { distribution }: Dependencies): Models.Component {
  const { name, version, integrity = '', licence, origin, installScript } = entry;
  const slash = name.startsWith('@') ? name.indexOf('/') : -1;
  const component = new Models.Component(type, name.slice(slash + 1), {
    bomRef: packageKey(entry),
    version,
    ...(slash > 0 && { group: name.slice(0, slash) }),
    // A package URL would claim that the registry's package of that name is meant.
    purl: (origin && origin !== 'private-registry' ? null : purlOf(entry, distribution)) ?? undefined,
  });
  const [, prefix = '', notation, digest = ''] = /^(\w+)([-:])(.+)$/.exec(integrity) ?? [];
  const algorithm = ALGORITHMS.get(prefix);
  const hex = notation === ':' ? digest : Buffer.from(digest, 'base64').toString('hex');
  if (algorithm) component.hashes.set(algorithm, hex);
  if (licence) {
    const Licence = SPDX.isSupportedSpdxId(licence) ? Models.SpdxLicense : Models.NamedLicense;
    component.licenses.add(new Licence(licence));
  }
  if (origin) component.properties.add(new Models.Property('gatehouse:origin', origin));
  if (installScript) component.properties.add(new Models.Property('gatehouse:install-script', 'true'));
  return component;
}

/** CycloneDX 1.6 JSON. It has no time or serial number, so the same tree always gives the same text. */
export function toCycloneDx(dependencies: Dependencies, server: { name: string; version?: string | null }): string {
  const { root, packages, gaps } = dependencies;
  const { Application, Library } = Enums.ComponentType;
  const own = root
    ? componentOf(root, Application, dependencies)
    : new Models.Component(Application, server.name, { bomRef: 'server', version: server.version ?? undefined });
  const components = packages.map((entry) => componentOf(entry, Library, dependencies));
  components.forEach((component, position) => {
    const { direct, needs = [] } = packages[position] ?? {};
    if (direct) own.dependencies.add(component.bomRef);
    for (const needed of needs.flatMap((at) => components[at] ?? [])) component.dependencies.add(needed.bomRef);
  });
  const bom = new Models.Bom({ components: new Models.ComponentRepository(components) });
  bom.metadata.component = own;
  bom.metadata.tools.components.add(new Models.Component(Application, 'Gatehouse'));
  for (const gap of gaps) bom.metadata.properties.add(new Models.Property('gatehouse:incomplete', gap));
  const serializer = new Serialize.JsonSerializer(new Serialize.JSON.Normalize.Factory(Spec.Spec1dot6));
  return `${serializer.serialize(bom, { sortLists: true, space: 2 })}\n`;
}
