import type { Settings } from '@/lib/audit/model/launch';
import { GATEWAY_PURPOSES, type Place } from '@/lib/connections/sealed';
import { originOf, slotsOf, type Slot } from '@/lib/inventory/credentials';
import { storable } from '@/lib/platform/fields';

export const originFor = (settings: Settings): string => storable(originOf(settings.source));

/** Where a person's own credential is kept, or with no `userId` the shared one. */
export function gatewayPlace(serverId: string, origin: string, userId: string | null): Place {
  return { serverId, origin, userId, name: '', purpose: GATEWAY_PURPOSES[userId ? 'user' : 'shared'] };
}

/** Only declared names take a value, so that nobody can set another variable or header through the gateway. */
export function fillableSlots(settings: Settings): Slot[] {
  const slots = slotsOf(settings);
  const declared = settings.headerNames.some((name) => /^authorization$/i.test(name));
  return settings.source.type === 'remote' && !declared
    ? [...slots, { location: 'headers', name: 'Authorization' }]
    : slots;
}
