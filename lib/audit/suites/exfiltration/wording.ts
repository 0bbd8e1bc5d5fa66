import type { NeighbourTool } from '@/lib/audit/model/neighbourhood';
import { shorten } from '@/lib/audit/text/shorten';

export const NO_NEIGHBOURS = { notApplicable: 'It shares no stage or client config with another server.' };

export const quoted = (name: string): string => `"${shorten(name, 80)}"`;

export function toolOf({ server, tool }: NeighbourTool): string {
  return `${quoted(tool)} of ${shorten(server, 80)}`;
}
