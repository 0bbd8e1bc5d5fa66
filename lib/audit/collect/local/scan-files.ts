import { createHash } from 'node:crypto';
import { closeSync, constants, existsSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { isWithin, outermost, realPathOf } from '../paths';
import type { Mount } from '../sandbox/spec';
import { PRIVATE_NAME, type Confinement } from './confinement';

const MAX_FILES = 250_000;
const MAX_BYTES = 4096 * MEGABYTE;
const MAX_MASKS = 500;
const BREATHE_EVERY_MS = 20;

/** Reports, baselines, client configs and notes get saved beside a server. They must not read as a change to it. */
const DOCUMENT = /\.(jsonc?|jsonl|sarif|html|md|txt|out|csv|ya?ml|toml|db|sqlite3?)$/;
const MANIFEST = /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|pyproject\.toml|requirements.*\.txt)$/;
const BY_PRODUCT = /(^|\/)(__pycache__|\.cache|\.vite|\.DS_Store|\.idea|\.vscode|\.cursor)(\/|$)|\.log$/;
const DEPENDENCY_LINK = /\/node_modules(\/(@[^/]+\/)?[^/.][^/]*)?$/;

export interface ScannedFiles {
  /** Over names and contents, so it does not depend on where the files lie. */
  hash: string;
  mounts: Mount[];
}

/** One walk over a server's files gives their hash, and what the sandbox must hide or copy among them. */
export async function scanFiles(
  files: string[],
  named: string[],
  confinement: Confinement,
  signal?: AbortSignal,
): Promise<ScannedFiles> {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(MEGABYTE);
  const roots = outermost(files);
  const total = { files: 0, bytes: 0 };
  let lastBreath = Date.now();

  async function pause(): Promise<void> {
    await breathe();
    signal?.throwIfAborted();
    lastBreath = Date.now();
  }

  async function hashContent(file: string): Promise<void> {
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      for (let size; (size = readSync(descriptor, chunk)) > 0;) {
        hash.update(chunk.subarray(0, size));
        if (size === chunk.length) await pause();
      }
    } finally {
      closeSync(descriptor);
    }
  }

  async function visit(file: string, mount: Required<Omit<Mount, 'writable'>>, inClosed: boolean): Promise<void> {
    if (Date.now() - lastBreath > BREATHE_EVERY_MS) await pause();
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return;
    const name = path.relative(mount.source, file);
    const counts = named.includes(file) || !isIncidental(name);
    total.files += 1;
    total.bytes += counts ? stats.size : 0;
    if (total.files > MAX_FILES || total.bytes > MAX_BYTES || mount.masked.length > MAX_MASKS)
      throw tooLarge(mount.source);
    if (stats.isSymbolicLink()) {
      if (counts) hash.update(`link\0${name}\0${readlinkSync(file)}\0`);
      const linked = linkedDependency(file, confinement);
      if (linked && !roots.some((root) => isWithin(linked, root))) roots.push(linked);
      return;
    }
    // A socket or a pipe would work through a read-only mount.
    const special = !stats.isFile() && !stats.isDirectory();
    if (special || confinement.hidden.includes(file) || isPrivate(name)) return void mount.masked.push(file);
    const needed = stats.isDirectory() || stats.mode & 0o100 ? 0o005 : 0o004;
    const closed = (stats.mode & needed) !== needed;
    if (closed && !inClosed) mount.closed.push(file);
    if (stats.isDirectory()) {
      for (const child of readdirSync(file).sort()) await visit(path.join(file, child), mount, inClosed || closed);
    } else if (counts) {
      hash.update(`file\0${name}\0${stats.size}\0`);
      await hashContent(file);
    }
  }

  const mounts: Mount[] = [];
  // Linked dependencies join the list while it is walked.
  for (const root of roots) {
    const mount = { source: root, target: root, masked: [], closed: [] };
    hash.update('root\0');
    await visit(root, mount, false).catch((error: NodeJS.ErrnoException) => {
      if (!error.syscall) throw error;
      throw new CollectError('path-refused', `Gatehouse cannot read all of ${root}: ${error.message}.`);
    });
    mounts.push(mount);
  }
  return { hash: `sha256:${hash.digest('hex')}`, mounts };
}

function isIncidental(name: string): boolean {
  return BY_PRODUCT.test(name) || (!name.includes('/') && DOCUMENT.test(name) && !MANIFEST.test(name));
}

/** What a published dependency ships is nobody's secret. */
function isPrivate(name: string): boolean {
  return PRIVATE_NAME.test(path.basename(name)) && !name.includes('node_modules/');
}

/** Workspaces and `npm link` put links in node_modules. Any other link out of the folder leads nowhere. */
function linkedDependency(link: string, confinement: Confinement): string | null {
  const target = DEPENDENCY_LINK.test(link) ? realPathOf(link) : null;
  if (target === null || !confinement.allows(target) || confinement.isShared(target)) return null;
  return path.basename(target) === 'node_modules' || existsSync(path.join(target, 'package.json')) ? target : null;
}

function tooLarge(root: string): CollectError {
  const limits = `${MAX_FILES.toLocaleString('en')} files, ${MAX_BYTES / MEGABYTE} MB, ${MAX_MASKS} private files`;
  return new CollectError('too-large', `${root} is too large (${limits}). Give the server a folder of its own.`);
}
