import { refuse, type Draft } from '../draft';
import { findTokens } from '../secrets/find';
import { flagSet, ignoredFlagWarnings, readFlags, valuesOf, wordsOf } from './flags';

const SPEC =
  /^([a-z0-9][\w.-]*)\s*(\[[\w ,.-]*\])?\s*(?:(?:@|===?)\s*([a-z0-9][\w.!+*-]*)|@?([<>~!=]=?[\w.!+*<>=~, -]+))?$/i;

function fromSpec(spec: string, bin: string | null, args: string[]): Draft | null {
  const isRegistrySpec = spec.length <= 500 && !/\.(?:whl|zip|tar\.gz|py)$/.test(spec) && findTokens(spec).length === 0;
  const [, name, bracketed, exact, range] = (isRegistrySpec && SPEC.exec(spec)) || [];
  if (!name) return null;
  const extras = bracketed?.match(/[\w.-]+/g);
  return { source: { type: 'pypi', name, ...(extras && { extras }), version: exact ?? range ?? null, bin, args } };
}

export function readPypiSpec(spec: string, args: string[]): Draft {
  return (
    fromSpec(spec, null, args) ?? refuse('That is not a PyPI package. Write it as name, name@1.2.3 or name==1.2.3.')
  );
}

const SIGNIFICANT = flagSet(`--with -w --with-editable --with-requirements --index --default-index --index-url -i
  --extra-index-url --find-links -f --constraints -c --overrides --env-file --pip-args`);
const TAKES_VALUE = new Set([
  ...SIGNIFICANT,
  ...flagSet(`--from --spec --python -p --directory --project --cache-dir --config-file --color --prerelease --resolution
    --index-strategy --keyring-provider --exclude-newer --link-mode --refresh-package --reinstall-package -P
    --upgrade-package --python-preference --python-platform --allow-insecure-host --config-setting -C
    --build-constraints -b --no-binary-package --no-build-package --fork-strategy --torch-backend`),
]);

/** What follows `uvx` or its like; null when that runs a repository or a local project. */
export function readPythonLaunch(words: readonly string[]): Draft | null {
  const { flags, rest } = readFlags(words, TAKES_VALUE);
  const [first, ...args] = rest;
  if (!first) refuse('The launcher is given no package. Add its name after the flags.');
  const from = valuesOf(flags, '--from', '--spec').at(-1);
  const draft = fromSpec(from ?? first, from ? first : null, args);
  if (!draft) return null;
  return { ...draft, warnings: ignoredFlagWarnings(flags, SIGNIFICANT), leftOut: wordsOf(flags) };
}
