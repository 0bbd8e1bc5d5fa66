import { z } from 'zod';
import type { Actor, Permission } from '@/lib/access/permissions';
import type { RevisionChoice } from '@/lib/inventory/revision-choice';

export interface Call<Query, Body> {
  actor: Actor;
  /** The path's `{id}`. */
  id: string;
  /** The path's `{revision}`. */
  revision: RevisionChoice;
  query: Query;
  body: Body;
  /** The request's body as it arrives, for an operation with `rawBody`. */
  bytes: AsyncIterable<Uint8Array>;
}

export interface Download {
  filename: string;
  bytes: Uint8Array;
}

/** The reply of an operation that answers 204. */
export const nothing = z.void();
/** The reply of an operation that answers with an attachment. */
export const download = z.custom<Download>();

export interface Operation<
  Query extends z.ZodType = z.ZodType,
  Body extends z.ZodType = z.ZodType,
  Reply extends z.ZodType = z.ZodType,
> {
  summary: string;
  /** `link-holder` is open to anyone, and the one-time token in the body is the credential. */
  permission: Permission | 'link-holder';
  query?: Query;
  body?: Body;
  reply: Reply;
  /** Default: 200, or 204 with no reply. */
  status?: 201 | 202;
  /** For bodies that carry a file. */
  largeBody?: true;
  /** The body is a file as it is, and the operation bounds its size. */
  rawBody?: true;
  run(call: Call<z.output<Query>, z.output<Body>>): Promise<z.output<Reply>>;
}

/** Only here so that the handler's types are inferred from the schemas. */
export function operation<
  Reply extends z.ZodType,
  Query extends z.ZodType = z.ZodUndefined,
  Body extends z.ZodType = z.ZodUndefined,
>(definition: Operation<Query, Body, Reply>): Operation<Query, Body, Reply> {
  return definition;
}

export function listOf<Item extends z.ZodType>(item: Item): z.ZodObject<{ items: z.ZodArray<Item> }> {
  return z.object({ items: z.array(item) });
}
