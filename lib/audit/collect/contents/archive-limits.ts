import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';

export interface ArchiveLimits {
  /** Unpacked, in all. */
  bytes: number;
  entries: number;
  /** Folders in one path. */
  depth: number;
  /** Unpacked bytes for each packed one. */
  ratio: number;
}

export const ARCHIVE_LIMITS: ArchiveLimits = { bytes: 1024 * MEGABYTE, entries: 100_000, depth: 64, ratio: 200 };

/** A small archive is mostly padding, which packs very well. */
const RATIO_APPLIES_FROM = 16 * MEGABYTE;
const MAX_PATH_BYTES = 2048;
const MAX_NAME_BYTES = 255;

/** The path from the root, without `.` parts or a leading slash. Null if it climbs, or no file could have it. */
export function safePath(name: string): string | null {
  const parts = name.split('/').filter((part) => part !== '' && part !== '.');
  const isUnsafe = (part: string): boolean =>
    part === '..' || part.includes('\0') || Buffer.byteLength(part) > MAX_NAME_BYTES;
  return Buffer.byteLength(name) > MAX_PATH_BYTES || parts.some(isUnsafe) ? null : parts.join('/');
}

/** Each method throws once a limit is passed. */
export interface Budget {
  entry(path: string): void;
  bytes(count: number): void;
}

export function budgetOf(what: string, limits: ArchiveLimits, packedBytes = Infinity): Budget {
  const used = { entries: 0, bytes: 0 };
  const refuse = (problem: string): never => {
    throw new CollectError('too-large', `${what} ${problem}, so it was not read.`);
  };
  return {
    entry(path) {
      if (++used.entries > limits.entries) refuse(`has more than ${limits.entries.toLocaleString('en')} entries`);
      if (path.split('/').length > limits.depth + 1) refuse(`nests folders more than ${limits.depth} deep`);
    },
    bytes(count) {
      used.bytes += count;
      if (used.bytes > limits.bytes) refuse(`holds more than ${Math.ceil(limits.bytes / MEGABYTE)} MB`);
      if (used.bytes > Math.max(RATIO_APPLIES_FROM, packedBytes * limits.ratio)) {
        refuse(`unpacks to more than ${limits.ratio} times its size`);
      }
    },
  };
}
