import type { z } from 'zod';
import type { Columns } from '@/lib/sheets/csv';
import type { Operations } from '../operations';

type Route = keyof Operations;
type Reply<R extends Route> = z.output<Operations[R]['reply']>;
type Item<R extends Route> = Reply<R> extends { items: (infer One)[] } ? One : never;

/** How an operation's reply is laid out as CSV. Only the two functions below know the types of its rows. */
export interface Sheet<R extends Route = Route> {
  route: R;
  /** For the file's name. */
  name: string;
  columns: Columns<unknown>;
  rowsOf(reply: unknown): unknown[] | Promise<unknown[]>;
}

export function sheet<R extends Route, Row>(
  route: R,
  name: string,
  rowsOf: (reply: Reply<R>) => Row[] | Promise<Row[]>,
  columns: Columns<Row>,
): Sheet<R> {
  return { route, name, rowsOf, columns: columns as Columns<unknown> };
}

/** A row for each of the reply's `items`. */
export function itemSheet<R extends Route>(route: R, name: string, columns: Columns<Item<R>>): Sheet<R> {
  return sheet(route, name, (reply) => (reply as { items: Item<R>[] }).items, columns);
}
