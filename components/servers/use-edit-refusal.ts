import type { Permission } from '@/lib/access/permissions';
import { isAudited } from '@/lib/inventory/stages';
import { useServer } from './server-context';

/** Why the signed-in person cannot do this to the server as it stands. */
export function useEditRefusal(permission: Permission = 'servers:edit'): string | null {
  const { server, whyNot } = useServer();
  return whyNot(permission) ?? (isAudited(server.stage) ? null : `Reinstate this ${server.stage} server first.`);
}
