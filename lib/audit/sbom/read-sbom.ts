import { decode, tidy } from '@/lib/audit/import/document/decode';
import { listAt, textAt, valueAt } from '@/lib/audit/import/values';
import { MAX_PACKAGES, type Ecosystem } from '@/lib/audit/model/dependencies';
import { shorten } from '@/lib/audit/text/shorten';
import { AppError } from '@/lib/platform/errors';
import { packageAt } from './purl';

const MAX_SBOM_BYTES = 25 * 1024 * 1024;
const MAX_LISTED = 5 * MAX_PACKAGES;
const NAME_CHARS = 256;
const WANTED = 'Ask the vendor for CycloneDX or SPDX 2 as JSON.';

export interface ListedPackage {
  /** Null when it has no package URL. */
  ecosystem: Ecosystem | null;
  name: string;
  /** Empty when it is not given. */
  version: string;
}

export interface Sbom {
  /** Such as "CycloneDX 1.6". */
  format: string;
  packages: ListedPackage[];
}

function refuse(message: string): never {
  throw new AppError('invalid', message);
}

/** A file's text, in whatever encoding it was saved. */
export function sbomText(file: string | Uint8Array): string {
  if (file.length > MAX_SBOM_BYTES) throw new AppError('too-large', 'The SBOM is over 25 MB. Leave out its files.');
  try {
    return typeof file === 'string' ? tidy(file) : decode(file);
  } catch {
    return refuse(`The SBOM is not text. If it is an archive, unpack it. ${WANTED}`);
  }
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (text.trim() === '') refuse(`The SBOM is empty. ${WANTED}`);
    return refuse(`The SBOM is ${/^\s*\{/.test(text) ? 'cut short or damaged' : 'not JSON'}. ${WANTED}`);
  }
}

function listed(purl: string | null, name: string | null, version: string | null): ListedPackage[] {
  const named = purl === null ? null : packageAt(purl);
  if (named === 'other') return [];
  const entry = named ?? (name ? { ecosystem: null, name, version: '' } : null);
  if (!entry) return [];
  const known = entry.version || (version === 'NOASSERTION' ? '' : (version ?? ''));
  return [{ ...entry, name: shorten(entry.name, NAME_CHARS), version: shorten(known, NAME_CHARS) }];
}

function cycloneDxPackages(document: unknown): ListedPackage[] {
  const components = [valueAt(document, 'metadata', 'component'), ...listAt(document, 'components')];
  // The loop also visits what it appends, so nesting of any depth needs no recursion.
  for (const component of components) for (const inner of listAt(component, 'components')) components.push(inner);
  return components
    .filter((component) => textAt(component, 'type') !== 'file')
    .flatMap((component) => {
      const name = [textAt(component, 'group'), textAt(component, 'name')].filter(Boolean).join('/');
      return listed(textAt(component, 'purl'), name, textAt(component, 'version'));
    });
}

function spdxPackages(document: unknown): ListedPackage[] {
  return listAt(document, 'packages').flatMap((entry) => {
    const purl = listAt(entry, 'externalRefs').find((reference) => textAt(reference, 'referenceType') === 'purl');
    return listed(textAt(purl, 'referenceLocator'), textAt(entry, 'name'), textAt(entry, 'versionInfo'));
  });
}

/** Reads CycloneDX or SPDX 2 JSON. Throws an AppError that says what is wrong with anything else. */
export function readSbom(file: string | Uint8Array): Sbom {
  const outer = jsonOf(sbomText(file));
  // GitHub's export and in-toto statements wrap the document.
  const document = valueAt(outer, 'sbom') ?? valueAt(outer, 'predicate') ?? outer;
  const spdx = textAt(document, 'spdxVersion');
  if (textAt(document, 'bomFormat') !== 'CycloneDX' && !spdx?.startsWith('SPDX-2')) {
    refuse(`The SBOM has neither a CycloneDX "bomFormat" nor an "spdxVersion" of 2. ${WANTED}`);
  }
  const packages = spdx ? spdxPackages(document) : cycloneDxPackages(document);
  if (packages.length > MAX_LISTED) {
    throw new AppError('too-large', `The SBOM lists over ${MAX_LISTED} packages. Ask for one of this server alone.`);
  }
  const format = spdx?.replace('-', ' ') ?? `CycloneDX ${textAt(document, 'specVersion') ?? ''}`;
  return { format: shorten(format.trim(), 40), packages };
}
