import { z } from 'zod';
import type { Actor } from '@/lib/access/permissions';
import { isServed } from '@/lib/approvals/views';
import { failedSignInOf, redirectUriFor } from '@/lib/connections/browser-sign-in';
import { GATEWAY_PURPOSES, type Place } from '@/lib/connections/sealed';
import { slotsOf } from '@/lib/inventory/credentials';
import { loadServer, settingsOf } from '@/lib/inventory/load-server';
import { db } from '@/lib/platform/db';
import { refSchema } from '@/lib/platform/fields';
import { admitsOf } from '../callers/audience';
import { namedIn } from '../callers/directory';
import { fillableSlots, gatewayPlace, originFor } from '../credentials/place';
import { credentialViewSchema, slotSchema, type CredentialView } from '../credentials/schemas';
import { isPersonInAudience } from '../credentials/store-credential';
import { clientConfigs } from './client-configs';
import { enforcementFor, whyUnserved } from './enforcement';
import { endpointOf, runningGatewayUrl } from './heartbeat';
import { enforcementSchema } from './schemas';

export const gatewayViewSchema = z.object({
  enforcement: enforcementSchema,
  served: z.boolean().describe('It is deployed, and its approval has not expired.'),
  endpoint: z.string().nullable().describe('Null while no Gatehouse gateway is running, or none can serve it.'),
  clients: z.array(z.object({ client: z.string(), file: z.string(), hint: z.string(), text: z.string() })),
  audience: z
    .object({
      everyone: z.boolean(),
      groups: z.array(z.string()),
      people: z.array(refSchema),
      workloads: z.array(refSchema),
      synthetic: z.boolean().describe('A synthetic task needs it.'),
      includesCaller: z.boolean(),
    })
    .nullable(),
  allowedTools: z.array(z.string()),
  credentials: z.object({
    needed: z.boolean(),
    slots: z.array(slotSchema).describe('The names that take a value.'),
    canSignIn: z.boolean(),
    redirectUri: z.string(),
    own: credentialViewSchema.nullable(),
    shared: credentialViewSchema.nullable(),
    peopleWithOwn: z.number(),
    failedSignIn: z.string().nullable().describe('Why this session’s last sign-in here failed, for a few minutes.'),
  }),
});
export type GatewayView = z.infer<typeof gatewayViewSchema>;

async function credentialAt(where: Place): Promise<CredentialView | null> {
  const row = await db().connection.findFirst({ where, omit: { ciphertext: true } });
  return row && credentialViewSchema.parse({ ...row, connectedAt: row.connectedAt.toISOString() });
}

export async function getGatewayView(actor: Actor, serverId: string): Promise<GatewayView> {
  const server = await loadServer(db(), serverId);
  const settings = settingsOf(server.live);
  const origin = originFor(settings);
  const countOf = (purpose: string): Promise<number> => db().connection.count({ where: { serverId, origin, purpose } });
  const [enforcementOf, url, own, shared, peopleWithOwn, auditSignIns, passes, failedSignIn] = await Promise.all([
    enforcementFor([serverId]),
    runningGatewayUrl(),
    credentialAt(gatewayPlace(serverId, origin, actor.id)),
    credentialAt(gatewayPlace(serverId, origin, null)),
    countOf(GATEWAY_PURPOSES.user),
    countOf('audit'),
    db().syntheticPass.count({ where: { serverId } }),
    failedSignInOf(actor, serverId),
  ]);
  const endpoint = url && !whyUnserved(server) ? endpointOf(url, server.name) : null;
  const admits = server.approval && admitsOf(server.approval);

  return {
    enforcement: enforcementOf(server),
    served: isServed(server),
    endpoint,
    clients: endpoint ? clientConfigs(server.name, endpoint) : [],
    audience: admits && {
      ...{ ...admits, ...(await namedIn(db(), admits)) },
      synthetic: passes > 0,
      includesCaller: await isPersonInAudience(db(), actor.id, server),
    },
    allowedTools: server.approval?.allowedTools ?? [],
    credentials: {
      ...{ own, shared, peopleWithOwn },
      needed: auditSignIns > 0 || slotsOf(settings).length > 0,
      slots: fillableSlots(settings),
      canSignIn: settings.source.type === 'remote',
      redirectUri: redirectUriFor(),
      failedSignIn,
    },
  };
}
