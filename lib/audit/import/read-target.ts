import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { AppError, isAppError } from '@/lib/platform/errors';
import { refuse, type Draft } from './draft';
import { importEntries } from './import-entries';
import { readPrefixedTarget, TARGET_PREFIX } from './launch/prefixed-target';
import { IMPORT_LIMITS, pastLimit } from './limits';
import { parseFile } from './parse-file';
import type { ImportResult } from './result';
import { withoutSecrets } from './secrets/arguments';

/** The folders in which clients keep a project's config. */
const CLIENT_FOLDER =
  /[\\/]\.(?:vscode|cursor|gemini|codex|zed|roo|claude|opencode|devcontainer|kiro[\\/]settings|continue(?:[\\/]mcpServers)?)$/;
const PACKAGE_LIKE = /^(?:@[\w.-]+\/)?[a-z0-9][\w.-]*(?:@[\w.^~-]+)?$/i;

const single = (read: () => Draft) => importEntries([{ name: null, read }]);

/** Stops at the limit, since a pipe has no size to check first. */
async function readBounded(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > IMPORT_LIMITS.bytes) throw pastLimit('bytes');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readPath(target: string): Promise<ImportResult> {
  // Opening /dev/stdin fails when it is a socket, as it is under many process runners.
  if (target === '-' || target === '/dev/stdin')
    return parseFile(await readBounded(process.stdin), 'stdin', process.cwd());
  const file = path.resolve(target);
  const stats = await stat(file);
  if (stats.isDirectory()) return single(() => ({ source: { type: 'folder', path: file, args: [] } }));
  const folder = path.dirname(file);
  const projectFolder = stats.isFile() ? folder.replace(CLIENT_FOLDER, '') || folder : process.cwd();
  // A config in the home folder has no project, and a server must not be given that folder to read.
  return parseFile(await readBounded(createReadStream(file)), file, projectFolder === homedir() ? null : projectFolder);
}

function adviceForMissing(target: string): string {
  if (PACKAGE_LIKE.test(target) && !/\.(?:jsonc?|toml|ya?ml|txt|[ct]sv|xlsx?)$/i.test(target))
    return `For the npm package, write npm:${target}.`;
  if (/^(?:localhost|[\w-]+\.[\w.-]+)(?::\d+|\/)/.test(target))
    return 'For an address, start with https://; for an image, with oci:.';
  return 'Give a file, a folder, a URL, npm:NAME, pypi:NAME, git:URL, a2a:URL or oci:IMAGE.';
}

function explained(error: unknown, target: string): unknown {
  const shown = withoutSecrets([target.slice(0, 4096)]).args.join('');
  if (isAppError(error)) return new AppError(error.code, `${shown}: ${error.message}`);
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  if (code === 'ENOENT' || code === 'ENOTDIR')
    return new AppError('invalid', `${shown}: no such file or folder. ${adviceForMissing(shown)}`);
  return new AppError('invalid', `${shown}: it cannot be read (${code}). Check the path and its permissions.`);
}

/** The servers behind a command-line TARGET: a URL, `npm:`, `pypi:`, `oci:`, `git:`, `a2a:`, a folder, a file or a pipe. */
export async function readTarget(target: string): Promise<ImportResult> {
  if (!target.trim()) refuse(`The target is empty. ${adviceForMissing('')}`);
  if (TARGET_PREFIX.test(target.trim())) return single(() => readPrefixedTarget(target.trim()));
  try {
    return await readPath(target);
  } catch (error) {
    throw explained(error, target);
  }
}
