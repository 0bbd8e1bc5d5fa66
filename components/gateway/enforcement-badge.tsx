import { ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { ServerSummary } from '@/lib/inventory/schemas';
import { isDeployed } from '@/lib/inventory/stages';

/** Only for stages in which people would be calling the server. */
export function EnforcementBadge({ server }: { server: Pick<ServerSummary, 'stage' | 'enforcement'> }): ReactNode {
  const { by, gateway, reason } = server.enforcement;
  if (!isDeployed(server.stage) && server.stage !== 'suspended') return null;
  return by ? (
    <Badge tone="success" title={`By ${gateway ?? 'the Gatehouse gateway'}`}>
      <ShieldCheck aria-hidden />
      Enforced
    </Badge>
  ) : (
    <Badge title={reason ?? undefined}>
      <ShieldOff aria-hidden />
      Not enforced
    </Badge>
  );
}
