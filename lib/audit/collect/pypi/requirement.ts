import { CollectError } from '../collect-error';

export const DISTRIBUTION_NAME = /^[a-z0-9][\w.-]{0,213}$/i;
export const NOT_FROM_INDEX =
  'It depends on a repository, a URL or a local path, and only packages from the index are installed. Install it in a virtual environment yourself and audit that command.';

const REQUIREMENT =
  /^([a-z0-9][\w.-]*) ?(\[[\w ,.-]*\])? ?(\(? ?[<>=!~][\w.!+*<>=~, -]*\)?)? ?(;[\w .'"<>=!~()*+,-]*)?$/i;
/** pip reads a name with such an ending as a file. */
const ARCHIVE = /\.(whl|zip|tar|t[gbxl]z|tar\.\w+)$/i;
const MAX_CHARS = 500;

/** The form in which an index compares names. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** The distribution that a requirement such as `Notes[cli]>=1; os_name == "posix"` asks for. */
export function requiredName(requirement: string): string {
  return normalName(/^[\w.-]*/.exec(requirement.trim())?.[0] ?? '');
}

/** A name with extras, versions and a marker: not an option, a path, an archive or an address. */
export function isIndexRequirement(requirement: string): boolean {
  const match = requirement.length <= MAX_CHARS ? REQUIREMENT.exec(requirement.trim().replace(/[ \t]+/g, ' ')) : null;
  return match !== null && !ARCHIVE.test(match[1] ?? '') && !ARCHIVE.test(match[3]?.trim() ?? '');
}

/** The requirement is not quoted, as an address may hold a password. */
export function refuseForeign(requirements: readonly string[], label: string): void {
  if (requirements.every(isIndexRequirement)) return;
  throw new CollectError('install-failed', `Gatehouse cannot install ${label}. ${NOT_FROM_INDEX}`);
}
