import type { NeighbourTool } from '@/lib/audit/model/neighbourhood';
import { quoted, shorten } from '@/lib/audit/text/shorten';

export const NO_NEIGHBOURS = { notApplicable: 'It shares no stage or client config with another server.' };

export function toolOf({ server, tool }: NeighbourTool): string {
  return `${quoted(tool)} of ${shorten(server, 80)}`;
}
