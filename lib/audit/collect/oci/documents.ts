import { z } from 'zod';
import { DIGEST } from './reference';

// The OCI image formats. Docker's have the same shapes under other media types.

export const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

const orElse = <Value>(schema: z.ZodType<Value>, fallback: Value) =>
  schema.nullish().transform((value) => value ?? fallback);
const text = orElse(z.string(), '');
const words = orElse(z.array(z.string()), []);
const labels = orElse(z.record(z.string(), z.string()), {});

const descriptorSchema = z.object({
  mediaType: text,
  digest: z.string().regex(DIGEST),
  size: z.int().nonnegative(),
  platform: z.object({ os: text, architecture: text }).nullish(),
});
export type Descriptor = z.infer<typeof descriptorSchema>;

/** A document that could be read as both would mean one image here and another elsewhere. */
export const manifestSchema = z.union([
  z.object({ manifests: z.array(descriptorSchema), layers: z.never().optional(), annotations: labels }),
  z.object({
    config: descriptorSchema,
    layers: z.array(descriptorSchema),
    manifests: z.never().optional(),
    annotations: labels,
  }),
]);

const settingsSchema = z.object({
  User: text,
  Env: words,
  Entrypoint: words,
  Cmd: words,
  WorkingDir: text,
  Volumes: orElse(z.record(z.string(), z.unknown()), {}),
  Labels: labels,
});

export const configSchema = z.object({
  os: z.string().max(50),
  architecture: z.string().max(50),
  config: orElse(settingsSchema, settingsSchema.parse({})),
  rootfs: z.object({ diff_ids: orElse(z.array(z.string().regex(DIGEST)), []) }),
  history: orElse(z.array(z.object({ created_by: text, comment: text, empty_layer: z.boolean().nullish() })), []),
});
export type ImageConfig = z.infer<typeof configSchema>;
