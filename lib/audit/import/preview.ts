import { z } from 'zod';
import { targetOf } from '@/lib/audit/model/launch';
import type { ImportResult } from './result';

export const importPreviewSchema = z.object({
  servers: z.array(
    z.object({
      name: z.string(),
      target: z.string(),
      envNames: z.array(z.string()),
      headerNames: z.array(z.string()),
      /** How many tools a saved catalogue lists; null for a server that has yet to be asked. */
      tools: z.number().int().nullable(),
      warnings: z.array(z.string()),
      row: z.number().int().optional(),
      /** As a spreadsheet names them; only a real import looks them up. */
      owner: z.string().nullable().optional(),
    }),
  ),
  problems: z.array(z.object({ entry: z.string(), message: z.string() })),
  notes: z.array(z.string()).optional(),
});
export type ImportPreview = z.infer<typeof importPreviewSchema>;

/** What an import would add, without any credential. */
export function previewOf(result: ImportResult): ImportPreview {
  return {
    servers: result.servers.map(({ name, settings, savedCatalogue, warnings, row }) => ({
      name,
      target: targetOf(settings.source),
      envNames: settings.envNames,
      headerNames: settings.headerNames,
      tools: savedCatalogue?.catalogue.tools.length ?? null,
      warnings,
      ...(row && { row: row.number, owner: row.owner }),
    })),
    problems: result.problems,
    ...(result.notes && { notes: result.notes }),
  };
}
