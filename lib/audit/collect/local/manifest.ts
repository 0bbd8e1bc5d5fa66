import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';

const strings = z.record(z.string(), z.string());
const manifestSchema = z.object({
  name: z.string().max(214).catch(''),
  version: z.string().max(256).nullable().catch(null),
  bin: z.union([z.string(), strings]).catch({}),
  main: z.string().nullable().catch(null),
  scripts: strings.catch({}),
  dependencies: strings.catch({}),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** Empty for a folder without a package.json. A link is not followed, as it may lead out of the folder. */
export function readManifest(folder: string): Manifest {
  const file = path.join(folder, 'package.json');
  const stats = lstatSync(folder).isDirectory() ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile() || stats.size > MEGABYTE) return manifestSchema.parse({});
  try {
    return manifestSchema.parse(JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')));
  } catch {
    throw new CollectError('unsupported', `${file} is not a JSON object. Repair it, then audit again.`);
  }
}
