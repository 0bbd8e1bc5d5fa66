import { INSTALL_EVENTS } from '../../npm/lockfile';
import { normalName } from '../../pypi/requirement';
import { jsonObject } from './file-kinds';
import type { Verdict } from './judge-script';
import type { SourceTree } from './source-tree';

type Manifest = Record<string, unknown> | undefined;

const INSTALLED = ['dependencies', 'optionalDependencies', 'peerDependencies'];
/** An address, a path or an alias, in place of a range of the registry's versions. */
const ELSEWHERE = /[:/]/;
const PYTHON_MANIFEST = /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|[\w-]*requirements[\w/-]*\.(txt|in))$/;

function fieldsOf(manifest: Manifest, ...groups: string[]): [string, unknown][] {
  return groups.flatMap((group) => Object.entries(manifest?.[group] ?? {}));
}

function verdictOn(additions: string[]): Verdict {
  if (additions.length === 0) return { origin: 'generated', reason: 'Written by the packaging tool.' };
  const reason = `The source does not have its ${additions.slice(0, 10).join(', ')}.`;
  return { origin: 'unexplained', isCode: true, reason };
}

/** Publishing rewrites a package.json freely, but adds nothing that runs or is installed. */
export async function judgePackageJson(file: string, text: string, tree: SourceTree): Promise<Verdict> {
  const published = jsonObject(text);
  if (!published) return { origin: 'unexplained', isCode: false, reason: 'It is not a JSON object.' };
  const read = async (source?: string): Promise<Manifest> => (source ? jsonObject(await tree.text(source)) : undefined);
  const original = await read(tree.at(file) ?? tree.at('package.json'));
  const root = await read(tree.files.find(({ path }) => path === 'package.json')?.path);
  const scripts = new Map(fieldsOf(original, 'scripts'));
  const declared = new Map([...fieldsOf(root, ...INSTALLED), ...fieldsOf(original, ...INSTALLED)]);
  const optional = new Map(fieldsOf(published, 'optionalDependencies'));

  function isAdded([name, range]: [string, unknown]): boolean {
    if (ELSEWHERE.test(String(range))) return declared.get(name) !== range;
    // Native builds are published as one package for each platform, and listed only then.
    const forPlatform =
      name.startsWith(`${published?.name}-`) && /-(linux|darwin|win32|android|freebsd|wasm)/.test(name);
    return !declared.has(name) && !(forPlatform && optional.get(name) === published?.version);
  }
  return verdictOn([
    ...fieldsOf(published, 'scripts')
      .filter(([name, command]) => INSTALL_EVENTS.includes(name) && scripts.get(name) !== command)
      .filter(([, command]) => !(command === 'node-gyp rebuild' && tree.at('binding.gyp')))
      .map(([name]) => `${name} script`),
    ...fieldsOf(published, ...INSTALLED)
      .filter(isAdded)
      .map(([name]) => `dependency ${name}`),
  ]);
}

/** A wheel's METADATA or an sdist's PKG-INFO may require only what the project's own manifests name. */
export async function judgePythonMetadata(text: string, tree: SourceTree): Promise<Verdict> {
  const manifests = tree.own.filter(({ path }) => PYTHON_MANIFEST.test(path)).slice(0, 50);
  const written = (await Promise.all(manifests.map(({ path }) => tree.text(path)))).join('\n');
  const named = new Set(written.match(/[\w.-]+/g)?.map(normalName));
  const [headers = ''] = text.split('\n\n', 1);
  return verdictOn(
    [...headers.matchAll(/^Requires-Dist: *([\w.-]+)(?:[^@;\n]*@ *([^\s;]+))?/gim)]
      .filter(([, name = '', address]) => !named.has(normalName(name)) || (address && !written.includes(address)))
      .map(([, name]) => `dependency ${name}`),
  );
}
