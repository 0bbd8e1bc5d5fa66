import { z } from 'zod';

/** What an image is built on. The name and digest are its publisher's claim; the rest is read from its layers. */
const baseSchema = z.object({
  name: z.string().nullable(),
  digest: z.string().nullable(),
  /** From os-release, such as "debian 12". Null for an image with no operating system. */
  system: z.string().nullable(),
  /** One digest over the base's layers. Null when it has no base. */
  layers: z.string().nullable(),
});

export const imageSchema = z.object({
  /** Of the index, where there is one. */
  digest: z.string(),
  /** The one that was pulled, such as linux/amd64. */
  platform: z.string(),
  layerCount: z.number(),
  /** Who it is started as, by the image or by the launch's `--user`. Empty when neither says. */
  user: z.object({ name: z.string(), setBy: z.enum(['image', 'launch']), isRoot: z.boolean() }),
  base: baseSchema,
});
export type Image = z.infer<typeof imageSchema>;

export const imageTraitsSchema = z.object({ platform: z.string(), base: baseSchema });

export function imageTraits({ platform, base }: Image): z.infer<typeof imageTraitsSchema> {
  return { platform, base };
}
