import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { sha256 } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { parseJson } from '../parse-json';
import { blobPath, hashFor, isDigestOf, shared, storeBlob } from './blob-store';
import { configSchema, MANIFEST_TYPES, manifestSchema, type Descriptor, type ImageConfig } from './documents';
import { IMAGE_LIMITS } from './limits';
import type { Reference } from './reference';
import { withRegistry, type RegistryGet } from './registry';

/** An image's manifest and configuration. Its layers are fetched when they are first read. */
export interface PulledImage {
  reference: Reference;
  /** What the tag resolved to: the index, where there is one. */
  digest: string;
  config: ImageConfig;
  annotations: Record<string, string>;
  layers: Descriptor[];
}

export const OWN_PLATFORM = `linux/${process.arch === 'x64' ? 'amd64' : process.arch}`;
const MAX_INDEXES = 3;
const DOCUMENT_BOUNDS = { timeoutMs: IMAGE_LIMITS.documentMs, maxBytes: IMAGE_LIMITS.documentBytes * 3 };

export function platformOf({ os, architecture }: { os: string; architecture: string }): string {
  return `${os}/${architecture}`;
}

/** This machine's platform. Failing that another Linux one, which can be read though not run. */
function choosePlatform(manifests: Descriptor[]): Descriptor | undefined {
  return (
    manifests.find(({ platform }) => platform && platformOf(platform) === OWN_PLATFORM) ??
    manifests.find(({ platform }) => !platform) ??
    manifests.find(({ platform }) => platform?.os === 'linux')
  );
}

async function resolveTag(get: RegistryGet, tag: string, cacheDir: string): Promise<string> {
  const bytes = Buffer.from(await (await get(`manifests/${tag}`, MANIFEST_TYPES)).arrayBuffer());
  if (bytes.length > IMAGE_LIMITS.documentBytes) {
    throw new CollectError('too-large', `The image’s manifest is over ${IMAGE_LIMITS.documentBytes / MEGABYTE} MB.`);
  }
  await storeBlob(cacheDir, sha256(bytes), bytes.length, [bytes]);
  return sha256(bytes);
}

function bodyOf({ body }: Response): AsyncIterable<Uint8Array> | Uint8Array[] {
  return (body as AsyncIterable<Uint8Array> | null) ?? [];
}

/** A reference with a digest needs no registry once it is in the cache. */
export function pullImage(reference: Reference, options: CollectOptions): Promise<PulledImage> {
  const { cacheDir } = options;
  const refuse = (problem: string): never => {
    throw new CollectError('unsupported', `${reference.name} ${problem}`);
  };
  return withRegistry(reference, options, DOCUMENT_BOUNDS, async (get) => {
    async function read(kind: 'manifests' | 'blobs', digest: string): Promise<string> {
      const kept = await readFile(blobPath(cacheDir, digest)).catch(() => null);
      if (kept && isDigestOf(hashFor(digest).update(kept), digest)) return kept.toString();
      const response = await get(`${kind}/${digest}`, kind === 'manifests' ? MANIFEST_TYPES : undefined);
      await storeBlob(cacheDir, digest, IMAGE_LIMITS.documentBytes, bodyOf(response));
      return readFile(blobPath(cacheDir, digest), 'utf8');
    }
    const readManifest = async (digest: string) =>
      parseJson(await read('manifests', digest), manifestSchema) ??
      refuse('has no OCI or Docker schema 2 manifest. Check the name, or push the image again with a current tool.');

    const digest = reference.digest ?? (await resolveTag(get, reference.tag ?? 'latest', cacheDir));
    let manifest = await readManifest(digest);
    let { annotations } = manifest;
    for (let depth = 0; manifest.manifests; depth++) {
      const chosen = depth < MAX_INDEXES ? choosePlatform(manifest.manifests) : undefined;
      manifest = await readManifest(chosen?.digest ?? refuse(`has no image for Linux. Build it for ${OWN_PLATFORM}.`));
      annotations = { ...annotations, ...manifest.annotations };
    }
    const { layers } = manifest;
    refuseOversized(layers);
    const config = parseJson(await read('blobs', manifest.config.digest), configSchema);
    if (config?.rootfs.diff_ids.length !== layers.length) {
      return refuse('is not a container image, or its configuration is damaged. Check the name and the tag.');
    }
    return { reference, digest, config, annotations, layers };
  });
}

function refuseOversized(layers: Descriptor[]): void {
  const { layers: most, packedBytes } = IMAGE_LIMITS;
  if (layers.length > most || layers.reduce((total, { size }) => total + size, 0) > packedBytes) {
    const message = `The image is over the limit of ${most} layers and ${packedBytes / MEGABYTE} MB. Use a smaller build of it, or audit a saved catalogue.`;
    throw new CollectError('too-large', message);
  }
}

/** Puts every layer in the cache. Addresses that a manifest gives for a layer are never followed. */
export function pullLayers({ reference, digest: whole, layers }: PulledImage, options: CollectOptions): Promise<void> {
  const { cacheDir } = options;
  const isMissing = ({ digest }: Descriptor): boolean => !existsSync(blobPath(cacheDir, digest));
  const bounds = { timeoutMs: IMAGE_LIMITS.layerMs, maxBytes: IMAGE_LIMITS.packedBytes + IMAGE_LIMITS.documentBytes };
  return shared(blobPath(cacheDir, whole), async () => {
    if (!layers.some(isMissing)) return;
    options.onProgress?.(`Pulling ${reference.name}`);
    await withRegistry(reference, options, bounds, async (get) => {
      for (const layer of layers) {
        if (isMissing(layer))
          await storeBlob(cacheDir, layer.digest, layer.size, bodyOf(await get(`blobs/${layer.digest}`)));
      }
    });
  });
}
