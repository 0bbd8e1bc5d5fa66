import { targetOf, type Source } from '@/lib/audit/model/launch';
import { extend, refuse, type Draft } from '../draft';
import { readTypedLine } from '../formats/typed-lines';
import { readPrefixedTarget, TARGET_PREFIX } from '../launch/prefixed-target';
import { isRuntime, PATH_START } from '../launch/programs';
import { readCommandLine } from '../launch/read-launch';
import { transportOf } from '../launch/remote';
import { splitCommand } from '../launch/split-command';
import { wordsIn } from './cell-lists';
import { SOURCE_FIELDS, type Field, type SourceField } from './headings';

/** A row's cells by field; empty where it has no such column. */
export type Cells = (field: Field) => string;

const SOURCE_NAMES: Record<SourceField, string> = {
  command: 'command',
  npm: 'npm package',
  pypi: 'PyPI package',
  package: 'package',
  image: 'image',
  url: 'URL',
  target: 'target',
  repository: 'repository',
};
const HOSTED = /http|\b(?:remote|hosted|sse|saas|url|a2a|agent)\b/i;
/** 1.2.3 after a spreadsheet has taken it for a date, or 1.2 for a number where decimals take a comma. */
const CONVERTED_VERSION = /^(?:\d\d?[./]\d\d?[./]\d{4}|\d\d?[-. ]+[a-z]{3}|[a-z]{3}[-. ]\d\d|\d+,\d+|[\d.,]+e\+\d+)$/i;

/** The prefix that a bare name is meant to have, going by its column and the row's kind or launcher. */
function prefixFor(field: SourceField, cell: Cells): string | null {
  const kind = `${cell('kind')} ${cell('command')}`;
  if (field === 'npm' || field === 'pypi') return `${field}:`;
  if (field === 'image' || /\b(?:docker|podman|oci|container)\b|^image $/i.test(kind)) return 'oci:';
  return /\b(?:pypi|python3?|pipx?|uvx?)\b/i.test(kind) ? 'pypi:' : null;
}

function readSource(field: SourceField, cell: Cells): Draft {
  const text = cell(field);
  const args = wordsIn(cell('args'));
  if (text === targetOf({ type: 'catalogue' })) {
    refuse('A spreadsheet does not hold a saved catalogue’s tools. Import the catalogue’s own file.');
  }
  if (text.startsWith('command:')) return readCommandLine(splitCommand(text.slice('command:'.length)), args);
  if (field === 'repository') return readPrefixedTarget(text.replace(/^(?:git:)?/i, 'git:'), args);
  if (/^https?:/i.test(text)) {
    const isAgent = /^(?:a2a|agent)\b/i.test(cell('kind'));
    return extend(readPrefixedTarget(isAgent ? `a2a:${text}` : text), { leftOut: args });
  }

  const line = splitCommand(text);
  const [first = '', ...rest] = line.words;
  if (TARGET_PREFIX.test(first) && rest.length === 0) return readPrefixedTarget(first, args);
  if (isRuntime(first) || (field === 'command' && !TARGET_PREFIX.test(text) && !text.startsWith('@'))) {
    return readCommandLine(line, args);
  }
  if (field === 'url' && !text.startsWith('@')) return readPrefixedTarget(text, args);
  const isProse = rest.length > 0 && !/[@:/\\=]|^(?:pip3?|npm) | -/.test(text);
  // A "Source" of "Internal" or "GitHub" says where it comes from, and must not fetch a package of that name.
  if (isProse || (field === 'target' && /^\p{Lu}\p{L}*$/u.test(text))) {
    refuse(`The ${SOURCE_NAMES[field]} is not a URL, a package name or a launch command. Write one of those.`);
  }
  const prefix = rest.length === 0 && !PATH_START.test(first) && prefixFor(field, cell);
  if (prefix) return readPrefixedTarget(prefix + text, args);
  const draft = readTypedLine(splitCommand(text.replace(/^(npm:|pypi:|oci:|git:) +/, '$1')));
  const { source } = draft;
  return 'args' in source ? { ...draft, source: { ...source, args: [...source.args, ...args] } } : draft;
}

function withVersion(source: Source, written: string): Source {
  if (!written || (source.type !== 'npm' && source.type !== 'pypi' && source.type !== 'oci')) return source;
  if (CONVERTED_VERSION.test(written)) {
    refuse(
      'The spreadsheet has turned the version into a date or a number. Format the column as text and type it again.',
    );
  }
  const plain = (version: string) => version.replace(/^(?:v|==?)(?=\d)/i, '');
  const own = source.type === 'oci' ? /[:@]([^/]*)$/.exec(source.image)?.[1] : source.version;
  if (own && plain(own) === plain(written)) return source;
  if (own && own !== 'latest') refuse('The version differs from the one in the package or image. Keep only one.');
  const unversioned = targetOf(source).replace(/[@:]latest$/, '');
  const pinned = readPrefixedTarget(
    unversioned + (source.type === 'oci' ? `:${written}` : `@${plain(written)}`),
  ).source;
  if (source.type === 'oci') return pinned.type === 'oci' ? { ...source, image: pinned.image } : source;
  return 'version' in pinned ? { ...source, version: pinned.version } : source;
}

/** Adds what only one kind of source has. */
function withDetails(source: Source, cell: Cells): Source {
  switch (source.type) {
    case 'remote':
      return source.transport === 'auto'
        ? { ...source, transport: transportOf(cell('transport') || cell('kind')) }
        : source;
    case 'npm':
    case 'pypi':
      return { ...source, bin: cell('bin') || source.bin };
    case 'oci':
      return { ...source, runFlags: [...source.runFlags, ...wordsIn(cell('runFlags'))] };
    case 'command':
      return { ...source, cwd: cell('cwd') || null };
    default:
      return source;
  }
}

/** The filled columns that say what runs, with the one to use first. */
function sourcesOf(cell: Cells): SourceField[] {
  const filled = SOURCE_FIELDS.filter(cell);
  // "npx" beside a package says only how that package is started.
  const isLauncher = /^(?:npx|bunx|uvx|pipx|docker|podman)(?: run)?(?: -[-\w]+)*$/.test(cell('command'));
  const packaged = filled.find((field) => field !== 'command' && field !== 'url' && field !== 'repository');
  if (isLauncher && packaged && !cell('args').includes(cell(packaged))) return filled.slice(1);
  const isHosted = filled.includes('url') && HOSTED.test(`${cell('kind')} ${cell('transport')}`);
  return isHosted ? ['url', ...filled.filter((field) => field !== 'url')] : filled;
}

/** What a row runs. */
export function readRowLaunch(cell: Cells): Draft {
  const [used, ...unused] = sourcesOf(cell);
  if (!used) refuse('It has no URL, package or command. Fill one in, or delete the row.');
  const draft = readSource(used, cell);
  const rivals = unused.filter((field) => field !== 'repository').map((field) => SOURCE_NAMES[field]);
  return extend(
    { ...draft, source: withDetails(withVersion(draft.source, cell('version')), cell) },
    {
      leftOut: unused.map(cell),
      warnings: rivals.length > 0 ? [`Its ${SOURCE_NAMES[used]} is used, and not its ${rivals.join(' or ')}.`] : [],
    },
  );
}
