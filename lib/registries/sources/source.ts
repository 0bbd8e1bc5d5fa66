import { refuse, type Draft } from '@/lib/audit/import/draft';
import { valueAt } from '@/lib/audit/import/values';
import { isLoopback } from '@/lib/platform/http/address';
import { isAppError } from '@/lib/platform/errors';

/** One entry of a listing. Reading it is put off, so that a bad one stops no other and an unchanged one costs little. */
export interface Listed {
  /** Null when it has none. */
  name: string | null;
  /** What the registry knows it by, if names may repeat. */
  id?: string | null;
  /** Tells its record from another of the same name. */
  qualifier?: string;
  /** All that `read` rests on, without what changes by itself, such as download counts. */
  content: unknown;
  /** Of several entries with one name, the one that no other outranks is kept. */
  outranks?(other: Listed): boolean;
  /** The ways to run it, best first. */
  read(): Draft[];
}

export interface Fetcher {
  text(url: URL): Promise<string>;
  json(url: URL): Promise<unknown>;
}

/** Yields a registry's entries, a page at a time. */
export type ListingSource = (address: URL, fetcher: Fetcher) => AsyncIterable<Listed[]>;

export function pathOf(address: URL): string {
  return address.pathname.replace(/\/+$/, '');
}

/** The address with another path. What its own query says wins over `query`. */
export function urlAt(address: URL, path: string, query: Record<string, string> = {}): URL {
  const url = new URL(address);
  url.pathname = path;
  for (const [name, value] of Object.entries(query)) if (!url.searchParams.has(name)) url.searchParams.set(name, value);
  return url;
}

/** A reply without its list is a failure, not an empty listing. Go writes an empty list as null. */
export function listIn(reply: unknown, key: string): unknown[] {
  const list = Array.isArray(reply) ? reply : valueAt(reply, key);
  if (list === null) return [];
  return Array.isArray(list) ? list : refuse(`The reply has no list of "${key}". Check the address and the kind.`);
}

/** The readings that succeed, in order. If none does, the first one's cause is the entry's. */
export function readable(readings: (() => Draft)[]): Draft[] {
  const causes: unknown[] = [];
  const drafts = readings.flatMap((read) => {
    try {
      return [read()];
    } catch (error) {
      if (!isAppError(error)) throw error;
      causes.push(error);
      return [];
    }
  });
  if (drafts.length === 0) throw causes[0];
  return drafts;
}

/** When a gateway on another machine says "localhost", it means its own. */
export function seenFrom(registry: URL, written: string): string {
  if (!URL.canParse(written) || !isLoopback(new URL(written)) || isLoopback(registry)) return written;
  const url = new URL(written);
  url.hostname = registry.hostname;
  return url.href;
}
