import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { isWithin, realPathOf, statOf } from '../paths';
import { DISTRIBUTION_NAME, normalName } from '../pypi/requirement';
import { PRIVATE_NAME } from './confinement';

const MAX_FILE_BYTES = 8 * MEGABYTE;
const MAX_REQUIREMENT_FILES = 20;
/** Where to fetch from is for the person who audits to say, not for the server. */
const INDEX_OPTION =
  /^(-[if]|--(index-url|extra-index-url|find-links|trusted-host|no-index|pre|prefer-binary|\w+-binary|require-hashes))/;
const THE_PROJECT = /^(-e |--editable[ =])?\.\/?$/;

const texts = z.array(z.string()).max(2000);
const projectSchema = z.object({
  name: z.string().regex(DISTRIBUTION_NAME).nullable().catch(null),
  version: z
    .string()
    .regex(/^[\w.!+-]{1,256}$/)
    .nullable()
    .catch(null),
  'requires-python': z.string().max(200).catch(''),
  dependencies: texts.catch([]),
  'optional-dependencies': z.record(z.string(), texts).catch({}),
  scripts: z.record(z.string(), z.string()).catch({}),
});
export type PythonProject = z.infer<typeof projectSchema>;

const uvLockSchema = z.object({
  package: z
    .array(z.object({ name: z.string(), version: z.string().optional(), source: z.record(z.string(), z.unknown()) }))
    .catch([]),
});

/** Empty for a file that is missing, too large, private, or a link out of the folder. */
function textIn(folder: string, name: string): string {
  const file = realPathOf(path.resolve(folder, name));
  const stats = file !== null && isWithin(file, folder) && !PRIVATE_NAME.test(path.basename(file)) && statOf(file);
  if (!file || !stats || !stats.isFile() || stats.size > MAX_FILE_BYTES) return '';
  const bytes = readFileSync(file);
  // PowerShell writes `pip freeze` as UTF-16.
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes).replaceAll('\r\n', '\n');
}

function tomlOf(text: string, where: string): Record<string, unknown> {
  try {
    return parseToml(text);
  } catch {
    throw new CollectError('unsupported', `${where} is not valid TOML. Repair it, then audit again.`);
  }
}

/** The `[project]` table of a folder's pyproject.toml. */
export function readProject(folder: string): PythonProject {
  const { project } = tomlOf(textIn(folder, 'pyproject.toml'), path.join(folder, 'pyproject.toml'));
  return projectSchema.safeParse(project).data ?? projectSchema.parse({});
}

/** A script's own `# /// script` block, which stands in for a project. */
export function readInlineProject(script: string): PythonProject | null {
  const lines = textIn(path.dirname(script), script).split('\n');
  const start = lines.indexOf('# /// script');
  const end = lines.indexOf('# ///', start);
  if (start < 0 || end < 0) return null;
  const block = lines.slice(start + 1, end).map((line) => line.replace(/^# ?/, ''));
  return projectSchema.parse(tomlOf(block.join('\n'), `The script block of ${script}`));
}

/** The lines of requirements.txt and the files that it includes. Those that are no requirement are refused later. */
export function readRequirements(folder: string, name = 'requirements.txt', seen = new Set<string>()): string[] {
  if (seen.has(name) || seen.size >= MAX_REQUIREMENT_FILES) return [];
  seen.add(name);
  return requirementLines(textIn(folder, name)).flatMap((line) => {
    const included = /^(?:-r|--requirement[ =])(.+)$/.exec(line)?.[1]?.trim();
    return included ? readRequirements(folder, path.join(path.dirname(name), included), seen) : [line];
  });
}

/** Without comments, hashes and the options that say where to fetch from. */
export function requirementLines(text: string): string[] {
  return text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .map((line) => (line.split(/(?:^|\s)(?:#|--hash\b)/, 1)[0] ?? '').trim())
    .filter(
      (line) => line !== '' && !INDEX_OPTION.test(line) && !THE_PROJECT.test(line) && !/^(-c|--constraint)/.test(line),
    );
}

/** What uv.lock fixes: a version for each package that has only one, and which packages are not from an index. */
export function readUvLock(folder: string): { constraints: string[]; foreign: string[] } {
  const packages = uvLockSchema.parse(tomlOf(textIn(folder, 'uv.lock'), path.join(folder, 'uv.lock'))).package;
  const counts = new Map<string, number>();
  for (const { name } of packages) counts.set(name, (counts.get(name) ?? 0) + 1);
  const { tool } = tomlOf(textIn(folder, 'pyproject.toml'), path.join(folder, 'pyproject.toml'));
  const sources = z.object({ uv: z.object({ sources: z.record(z.string(), z.unknown()) }) }).safeParse(tool).data;
  return {
    constraints: packages
      .filter(({ name, version, source }) => version && 'registry' in source && counts.get(name) === 1)
      .map(({ name, version }) => `${name}==${version}`),
    foreign: Object.entries(sources?.uv.sources ?? {})
      .filter(([, source]) => [source].flat().some((one) => !('index' in Object(one))))
      .map(([name]) => normalName(name)),
  };
}
