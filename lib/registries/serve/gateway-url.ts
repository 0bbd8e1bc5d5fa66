import { configuredGateway } from '@/lib/platform/config';
import type { Tx } from '@/lib/platform/db';

/** Running or not, so that clients are not sent round the gateway while it is down. Null if none is known. */
export async function knownGatewayUrl(tx: Tx): Promise<string | null> {
  return (await tx.gatewayProcess.findFirst({ orderBy: { seenAt: 'desc' } }))?.url ?? configuredGateway().url;
}
