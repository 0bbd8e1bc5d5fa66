import { headers } from 'next/headers';
import { forbidden, redirect } from 'next/navigation';
import { cache } from 'react';
import { can, type Actor, type Permission } from '@/lib/access/permissions';
import { signedInActor } from './auth';

const actorOfThisRequest = cache(signedInActor);

/** Every page calls this first: a layout's check does not run again when the browser moves between its pages. */
export async function requirePage(permission: Permission): Promise<Actor> {
  const path = (await headers()).get('x-gatehouse-path') ?? '/';
  const actor = await actorOfThisRequest();
  if (!actor) redirect(path === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(path)}`);
  if (!can(actor, permission)) forbidden();
  return actor;
}
