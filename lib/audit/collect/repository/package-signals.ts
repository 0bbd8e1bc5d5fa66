import type { Release } from '@/lib/audit/model/release';
import type { Signal } from '@/lib/audit/model/repository';
import type { SourceMatch } from '@/lib/audit/model/source-match';
import { isObserved, reasonOf } from '@/lib/audit/model/unobserved';
import type { Inspected } from '../inspect-context';
import { no, unchecked, untold, yes, type Signals } from './signals';

type Compared = SourceMatch['compared'];

function holdsPackage({ name, repository }: Release, compared: Compared): Signal {
  if (repository?.attested) return yes('A verified attestation says that it was built there.');
  if (!compared || compared.namesPackage === null) return untold('No manifest in it could be compared.');
  return compared.namesPackage ? yes(`It has a manifest for ${name}.`) : no(`No manifest in it is for ${name}.`);
}

function reproducible({ repository }: Release, compared: Compared): Signal {
  if (!compared) return no('The repository has no commit or tag for this release.');
  const { counts, files } = compared;
  if (files.some(({ isCode }) => isCode)) return no('The package has code that its source does not.');
  if (counts.built + counts.unverified === 0) return yes('Its code is the source’s, file for file.');
  if (repository?.attested) return yes('It was built from a known commit, as a verified attestation says.');
  return untold('It has build output and no verified attestation, and no build is run to check it.');
}

/** What the package itself, beside its source, says of its repository. */
export function packageSignals(release: Release, match: Inspected<'sourceMatch'>): Signals {
  if (isObserved<SourceMatch>(match)) {
    return { holdsPackage: holdsPackage(release, match.compared), reproducible: reproducible(release, match.compared) };
  }
  if ('notApplicable' in match) return {};
  const unknown = unchecked(reasonOf(match));
  return { holdsPackage: release.repository?.attested ? holdsPackage(release, null) : unknown, reproducible: unknown };
}

/** Many projects publish to a registry and never on GitHub, so the registry's dates come first. */
export function registryHistory({ listing }: Release): Signal | null {
  if (!listing?.history.last) return null;
  return (listing.history.isDormant ? no : yes)(`Its last release was on ${listing.history.last}.`);
}
