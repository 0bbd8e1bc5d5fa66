import { z } from 'zod';

export const FORMAT_VERSION = 1;

/** The first part of a backup. The rows of each table follow, in this order. */
export const manifestSchema = z.object({
  format: z.literal(FORMAT_VERSION),
  gatehouse: z.string(),
  takenAt: z.iso.datetime(),
  /** Name the keys that its contents need, without revealing them. */
  keyIds: z.array(z.string().regex(/^[0-9a-f]+$/)),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^-?\d+$/), used: z.boolean() })),
});
export type Manifest = z.infer<typeof manifestSchema>;
export type Table = Manifest['tables'][number];

export interface Summary {
  manifest: Manifest;
  rows: number;
}
