import { compare as pythonCompare, valid as pythonValid } from '@renovatebot/pep440';
import semverLess from 'semver/functions/lt.js';
import semverValid from 'semver/functions/valid.js';
import type { Change } from '@/lib/audit/model/change';
import { isReachedByUrl, type Source, targetOf } from '@/lib/audit/model/launch';
import type { Artifact, Snapshot } from '@/lib/audit/model/snapshot';
import { pinnedPartOf } from '@/lib/audit/snapshot/build-snapshot';
import { memberOf } from '@/lib/audit/snapshot/json';
import { changeOf, differs, type Grade, high, kindOf, low, medium, quoted } from '../change';
import type { PartDiffs } from '../part-diffs';

function imageGrade(before: string, after: string): Grade {
  const tagged = (image: string): string => image.split('@')[0] ?? image;
  const repository = (image: string): string => tagged(image).replace(/:[^:/]*$/, '');
  if (repository(before) !== repository(after)) return high('it is another image');
  if (tagged(before) !== tagged(after) || tagged(after) === repository(after)) return low('another version');
  return before.includes('@') ? high('the same tag no longer stands for the same bytes') : low('it is now pinned');
}

type GitSource = Extract<Source, { type: 'git' }>;

const isCommit = ({ ref }: GitSource): boolean => /^[0-9a-f]{40}$/i.test(ref ?? '');
const repositoryOf = ({ url }: GitSource): string => url.replace(/(?<=:\/\/)[^/]*@|(\.git)?\/?$/g, '');

function gitGrade(key: 'url' | 'ref', before: GitSource, after: GitSource): Grade {
  if (key === 'url') {
    const isSame = repositoryOf(before) === repositoryOf(after);
    return isSame ? low('the same repository, written another way') : high('it is another repository');
  }
  if (isCommit(before) === isCommit(after)) return low('another ref');
  return isCommit(after) ? low('it is now pinned') : medium('it is no longer pinned to a commit');
}

const FIELD_GRADES: Record<string, Grade> = {
  name: high('it is another package'),
  command: high('it is another program'),
  bin: high('it starts another program of the package'),
  path: high('it is another folder'),
  directory: high('it is another folder of the repository'),
  cwd: high('it starts in another folder'),
  runFlags: high('the container runs with other flags'),
  args: medium('it has other arguments'),
  extras: medium('it installs other optional parts'),
  version: low('another version'),
  transport: low('another transport to the same address'),
};

function sourceGrades(before: Source, after: Source): Grade[] {
  if (before.type !== after.type) return [high(`it is now ${quoted(targetOf(after))}`)];
  return Object.keys({ ...before, ...after })
    .sort()
    .filter((key) => differs(memberOf(before, key), memberOf(after, key)))
    .map((key) => {
      if ((key === 'url' || key === 'ref') && before.type === 'git' && after.type === 'git')
        return gitGrade(key, before, after);
      if (key === 'url') return high('an approval does not follow a server to another address');
      if (key === 'image' && before.type === 'oci' && after.type === 'oci')
        return imageGrade(before.image, after.image);
      return FIELD_GRADES[key] ?? medium('');
    });
}

function diffLaunch(baseline: Snapshot, current: Snapshot): Change[] {
  const [before, after] = [baseline.settings.source, current.settings.source];
  const remote = isReachedByUrl(before) || isReachedByUrl(after);
  const what = remote ? 'The endpoint changed' : 'The launch changed';
  return [changeOf({ area: remote ? 'endpoint' : 'launch', before, after, what, grades: sourceGrades(before, after) })];
}

function artifactGrade(before: Artifact, after: Artifact): Grade {
  if (before.type !== after.type || before.name !== after.name) return high(`it is now ${quoted(after.name)}`);
  if (before.version === after.version) {
    if (before.hash !== after.hash) return high('the same version has new bytes');
    return medium('the same version resolves to other dependencies');
  }
  const [from, to] = [before.version ?? 'none', after.version ?? 'none'];
  // Commits have no order that their ids show.
  if (after.type === 'git') return low(`from commit ${quoted(from)} to ${quoted(to)}`);
  const step = `from version ${quoted(from)} to ${quoted(to)}`;
  const older =
    after.type === 'pypi'
      ? pythonValid(from) && pythonValid(to) && pythonCompare(to, from) < 0
      : semverValid(from) && semverValid(to) && semverLess(to, from);
  return older ? medium(`it went back ${step}, which may undo fixes`) : low(step);
}

function diffArtifact(baseline: Snapshot, current: Snapshot): Change[] {
  const [was, is] = [baseline, current].map(({ artifact }) => artifact && pinnedPartOf(artifact));
  // A lockfile is long, so it is shown only when nothing else explains the change.
  const onlyLockfile = was && is && !differs({ ...was, lockfile: null }, { ...is, lockfile: null });
  const [before, after] = [was, is].map((artifact) => {
    if (!artifact) return undefined;
    const { lockfile, ...identity } = artifact;
    return onlyLockfile ? (lockfile ?? '') : identity;
  });
  const grade = was && is ? artifactGrade(was, is) : medium('the two cannot be compared');
  return [changeOf({ area: 'artifact', before, after, what: `Artifact ${kindOf(before, after)}`, grades: [grade] })];
}

export const SOURCE_DIFFS: PartDiffs = { source: diffLaunch, artifact: diffArtifact };
