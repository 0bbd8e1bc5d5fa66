// The released format, as docs/decision-pack.md describes it. Version 1 changes only by adding files and fields.
import { z } from 'zod';
import { canonicalJson, sha256 } from '@/lib/platform/hash';
import { isSignedBy, type PublicKey } from '@/lib/platform/signature';
import type { Signer } from '@/lib/platform/signing-key';

export const FORMAT = 'gatehouse-decision-pack';
export const VERSION = 1;
/** The version is inside what is signed, so that a newer pack can be told from a forged one. */
const PURPOSE = FORMAT;
const FILE_PURPOSE = `${FORMAT}-file`;

export const FILES = {
  manifest: 'manifest.json',
  signature: 'manifest.sig',
  report: 'report.html',
  decision: 'decision.json',
  table: 'table.json',
  policy: 'policy.json',
  snapshot: 'snapshot.json',
  results: 'results.json',
  exceptions: 'exceptions.json',
  evidence: 'evidence.json',
  trail: 'trail.json',
} as const;

/** What `gatehouse verify` reads at most. An export stays well within it. */
export const LIMITS = { bytes: 512 * 1024 ** 2, entries: 5000, depth: 16 };

const entrySchema = z.object({ path: z.string(), size: z.number(), hash: z.string(), signature: z.string() });
export type Entry = z.infer<typeof entrySchema>;

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  id: z.string(),
  exportedAt: z.string(),
  gatehouseVersion: z.string(),
  key: z.string(),
  files: z.array(entrySchema).max(LIMITS.entries),
});
export type Manifest = z.infer<typeof manifestSchema>;

export type PackFiles = Map<string, Buffer>;

/** Indenting can make a deeply nested catalogue a hundred times as long. */
const MAX_INDENTED_CHARS = 512 * 1024;

export function jsonFile(value: unknown): Buffer {
  const compact = JSON.stringify(value);
  return Buffer.from(`${compact.length > MAX_INDENTED_CHARS ? compact : JSON.stringify(value, null, 2)}\n`);
}

/** Each entry is signed too, so that a file is still named when its line in the manifest was edited to match. */
function entryText(packId: string, { path, size, hash }: Omit<Entry, 'signature'>): string {
  return canonicalJson([packId, path, size, hash]);
}

/** The files, with the manifest that lists them and its signature. */
export function seal(
  files: PackFiles,
  head: Pick<Manifest, 'id' | 'exportedAt' | 'gatehouseVersion'>,
  { sign, publicKey }: Signer,
): PackFiles {
  const entries = [...files].map(([path, bytes]) => {
    const entry = { path, size: bytes.length, hash: sha256(bytes) };
    return { ...entry, signature: sign(FILE_PURPOSE, entryText(head.id, entry)) };
  });
  const manifest = jsonFile({ format: FORMAT, version: VERSION, ...head, key: publicKey.fingerprint, files: entries });
  const signature = Buffer.from(sign(PURPOSE, manifest.toString()), 'base64');
  return new Map([[FILES.manifest, manifest], [FILES.signature, signature], ...files]);
}

export function isGenuineManifest(key: PublicKey, manifest: Buffer, signature: Buffer): boolean {
  return isSignedBy(key, PURPOSE, manifest.toString(), signature.toString('base64'));
}

export function isGenuineEntry(key: PublicKey, packId: string, entry: Entry): boolean {
  return isSignedBy(key, FILE_PURPOSE, entryText(packId, entry), entry.signature);
}
