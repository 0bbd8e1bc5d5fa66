import { setImmediate as breathe } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Leak, LeakSearch } from '@/lib/audit/model/leaks';
import { shorten } from '@/lib/audit/text/shorten';
import { sha256 } from '@/lib/platform/hash';
import { readArchive } from '../contents/read-archive';
import { MEGABYTE } from '../limits';
import { isFixture } from './file-kinds';
import { keyFileOf } from './find-keys';
import type { Found } from './found';
import { REDACTED, redactPath, scanText } from './scan-text';

export const MAX_FILE_BYTES = 256 * MEGABYTE;
/** Text is searched a window at a time, so that other work gets its turn. They overlap by more than a key's length. */
const [WINDOW, OVERLAP] = [512 * 1024, 20_000];
const PER_FILE_AND_KIND = 5;
const MAX_LEAKS = 500;
const MAX_GAPS = 5;
const INNER_ARCHIVE = /\.(?:zip|whl|tar|tgz|tar\.gz|mcpb|dxt)$/i;
const INNER_LIMITS = { bytes: 64 * MEGABYTE, entries: 10_000 };
const MEDIA = /^(?:89504e47|ffd8ff|47494638|774f46)/;

export type Where = Pick<Leak, 'origin' | 'revision'> & { file: string };

export interface Sighting extends Leak {
  /** Tells one secret from another. It stays in memory. */
  identity: string;
}

/** Sightings with the same key are one secret, seen again. */
export const keyOf = ({ identity, setting, certainty }: Sighting): string => `${identity} ${setting} ${certainty}`;

/** Gathers what one search finds, and what it had to pass over. */
export class Search {
  sightings: Sighting[] = [];
  private gaps: string[] = [];
  private count = 0;

  constructor(private readonly signal?: AbortSignal) {}

  gap(sentence: string): void {
    this.gaps.push(shorten(redactPath(sentence), 300));
  }

  async file(where: Where, size: number, read: () => Promise<Buffer>, inArchive = false): Promise<void> {
    if (size > MAX_FILE_BYTES) return this.gap(`${where.file} is over ${MAX_FILE_BYTES / MEGABYTE} MB.`);
    const bytes = await read().catch(() => this.gap(`${where.file} cannot be read.`));
    if (!bytes) return;
    this.count++;
    const head = bytes.toString('hex', 0, 4);
    const isArchive = INNER_ARCHIVE.test(where.file);
    const isPacked = isArchive ? /^(?:1f8b|504b)/.test(head) || /\.tar$/i.test(where.file) : head.startsWith('1f8b');
    if (isPacked) {
      const unopened = (): void => {
        this.signal?.throwIfAborted();
        if (!isFixture(where.file)) this.gap(`${where.file} is an archive that is damaged, nested or too large.`);
      };
      return inArchive && isArchive ? unopened() : this.packed(where, bytes, isArchive, inArchive).catch(unopened);
    }
    const key = keyFileOf(bytes);
    if (key) this.add(where, key, 1, bytes);
    else if (!MEDIA.test(head)) await this.text(where, textOf(bytes));
  }

  private async packed(where: Where, bytes: Buffer, isArchive: boolean, inArchive: boolean): Promise<void> {
    if (!isArchive) {
      const inner = await promisify(gunzip)(bytes, { maxOutputLength: (inArchive ? 1 : 64) * MEGABYTE });
      return this.text(where, textOf(inner));
    }
    await readArchive(
      bytes,
      async ({ path, type, size, read }) => {
        if (type === 'file') await this.file({ ...where, file: `${where.file}!/${path}` }, size, read, true);
      },
      { limits: INNER_LIMITS, signal: this.signal },
    );
  }

  async text(where: Where, text: string): Promise<void> {
    const counts = new Map<string, number>();
    let [line, lineEnd] = [1, text.indexOf('\n')];
    for (let from = 0; from < text.length; from += WINDOW) {
      await breathe(undefined, { signal: this.signal });
      const offset = Math.max(0, from - OVERLAP);
      for (const found of scanText(text.slice(offset, from + WINDOW + OVERLAP), where.file.replace(/\.gz$/, ''))) {
        const [start, key] = [offset + found.start, `${found.kind} ${found.certainty}`];
        if (start < from || start >= from + WINDOW || (counts.get(key) ?? 0) >= PER_FILE_AND_KIND) continue;
        counts.set(key, (counts.get(key) ?? 0) + 1);
        for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
        // A list of people is known by its file, and not by its first character.
        this.add(where, found, line, found.end - found.start > 1 ? text.slice(start, offset + found.end) : where.file);
      }
    }
  }

  /** No part of the line is quoted: it may hold another secret, which nothing recognised. */
  private add({ file, ...where }: Where, found: Found, line: number, value: string | Buffer): void {
    const { kind, category, certainty, name } = found;
    const text = name && /^[A-Za-z_-]{1,40}$/.test(name) ? `${name} = ${REDACTED}` : `${REDACTED} ${kind}`;
    this.sightings.push({
      ...{ kind, category, certainty, ...where },
      setting: isFixture(file) ? 'sample' : 'shipped',
      place: { file: shorten(redactPath(file), 500), line, text },
      identity: sha256(value.toString('hex')),
    });
  }

  /** Keeps the first sighting of each secret that is not public and that `counts` accepts. */
  keepFirst(counts: (sighting: Sighting) => boolean): void {
    const seen = new Set<string>();
    this.sightings = this.sightings.filter(
      (one) => one.certainty !== 'public' && counts(one) && !seen.has(keyOf(one)) && seen.add(keyOf(one)),
    );
  }

  /** The worst come first, so that a flood of harmless ones cannot push them out. */
  result(): LeakSearch {
    const rank = ({ certainty, setting }: Leak): number =>
      ['certain', 'possible', 'public'].indexOf(certainty) + (setting === 'shipped' ? 0 : 2);
    const leaks = this.sightings.map(({ identity: _, ...leak }) => leak).sort((a, b) => rank(a) - rank(b));
    const gaps = this.gaps.slice(0, MAX_GAPS);
    if (this.gaps.length > MAX_GAPS) gaps.push(`${this.gaps.length - MAX_GAPS} more were not searched.`);
    if (leaks.slice(MAX_LEAKS).some((leak) => rank(leak) === 0)) gaps.push(`Only ${MAX_LEAKS} secrets are listed.`);
    return { leaks: leaks.slice(0, MAX_LEAKS), read: this.count, gaps };
  }
}

/** Every secret is ASCII, so only a wide encoding needs decoding. In a binary, this finds its strings. */
function textOf(bytes: Buffer): string {
  const isText = (at: number): boolean => (bytes[at] ?? 0) > 8 && (bytes[at] ?? 0) < 127;
  const isWide = (first: number): boolean =>
    [0, 2, 4, 6].every((at) => isText(at + first) && bytes[at + 1 - first] === 0);
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'fffe' || isWide(0)) return new TextDecoder('utf-16le').decode(bytes).replaceAll('\0', '');
  if (mark === 'feff' || isWide(1)) return new TextDecoder('utf-16be').decode(bytes);
  return bytes.toString('latin1');
}
