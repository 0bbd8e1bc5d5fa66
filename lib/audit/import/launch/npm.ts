import semver from 'semver';
import { refuse, type Draft } from '../draft';
import { findTokens } from '../secrets/find';
import { hasReference } from '../secrets/stand-ins';
import { flagSet, ignoredFlagWarnings, readFlags, valuesOf, wordsOf } from './flags';

const NAME = /^(?:@[a-z0-9][\w.~-]*\/[\w][\w.~-]*|[a-z0-9][\w.~-]*)$/i;
const TAG = /^[a-z0-9][\w.-]*$/i;

/** Why a name or version would make npm fetch from somewhere other than its registry, if it would. */
function outsideRegistry(part: string): string | null {
  if (part.startsWith('-')) return 'starts with a dash, so npm would take it for a flag';
  if (hasReference(part)) return 'refers to a variable, and import expands nothing';
  if (/^(?:git[+:@]|(?:github|gitlab|bitbucket|gist):)|^\w[\w.-]*\/[\w.-]+(?:#.*)?$/i.test(part))
    return 'is a git repository';
  if (/^[a-z]+:\/\//i.test(part)) return 'is a URL';
  if (/^(?:[./\\]|~[\\/]|[a-z]:[\\/]|(?:file|link|workspace):)|\.(?:tgz|tar|tar\.gz)$/i.test(part)) return 'is a path';
  return part.startsWith('npm:') ? 'is an alias for another package' : null;
}

export function parseNpmSpec(spec: string): { name: string; version: string | null } {
  if (spec.length > 500) refuse('The npm package name is too long. Write it as name or name@version.');
  const at = spec.indexOf('@', 1);
  const name = at < 0 ? spec : spec.slice(0, at);
  const version = at < 0 ? null : spec.slice(at + 1).trim() || null;
  const checks = [
    ['package', /^git@/.test(spec) && spec.includes(':') ? spec : name],
    ['version', version ?? ''],
  ] as const;
  for (const [what, part] of checks) {
    const cause = outsideRegistry(part);
    if (cause) refuse(`The npm ${what} ${cause}. Name a package and version in the registry, or audit a folder.`);
  }
  if (findTokens(spec).length > 0)
    refuse('That looks like an access token, not an npm package. Give the package name.');
  if (!NAME.test(name)) refuse('That is not an npm package name. Write it as name, @scope/name or name@version.');
  if (version && !TAG.test(version) && semver.validRange(version) === null) {
    refuse('The npm version is not a version, a range or a tag. Write it like 1.2.3, ^1.2 or latest.');
  }
  return { name, version };
}

const SIGNIFICANT = flagSet('--registry --userconfig --node-options --before');
const TAKES_VALUE = new Set([
  ...SIGNIFICANT,
  ...flagSet(
    '-p --package -c --call --cache --prefix -C --dir --loglevel -w --workspace --shell --reporter --allow-build',
  ),
]);
/** These only run a local file, and that file is the server. */
const SCRIPT_RUNNERS = flagSet('tsx ts-node node bun deno vite-node nodemon');

/** What follows `npx` or its like; null when that runs something other than a package. */
export function readNpmLaunch(words: readonly string[]): Draft | null {
  const { flags, rest } = readFlags(words, TAKES_VALUE);
  if (valuesOf(flags, '-c', '--call').length > 0) return null;
  const [first, ...args] = rest;
  const packages = valuesOf(flags, '-p', '--package').map(parseNpmSpec);
  const main =
    packages.find(({ name }) => name.split('/').at(-1) === first) ??
    packages.at(-1) ??
    parseNpmSpec(
      first ?? refuse('The launcher is given no package. Add its name after the flags, as an argument of its own.'),
    );
  const bin = packages.length > 0 ? (first ?? null) : null;
  if (SCRIPT_RUNNERS.has(bin ?? main.name)) return null;

  const others = packages.filter((other) => other !== main).map(({ name }) => name);
  return {
    source: { type: 'npm', ...main, bin, args: args[0] === '--' ? args.slice(1) : args },
    leftOut: wordsOf(flags),
    warnings: [
      ...ignoredFlagWarnings(flags, SIGNIFICANT),
      ...(others.length > 0 ? [`The launch also installs ${others.join(', ')}, which the audit leaves out.`] : []),
    ],
  };
}
