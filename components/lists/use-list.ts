'use client';

import { urlOf, type Input } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import type { SheetRoute } from '@/lib/api/sheets';

export interface Exportable {
  /** The whole list as CSV, under the same filters and order. */
  csvUrl: string;
  data: { items: unknown[] } | undefined;
}

/** `useApi` for a list that can be exported. */
export function useList<R extends SheetRoute>(
  route: R,
  input: Input<R>,
  options?: Parameters<typeof useApi<R>>[2],
): ReturnType<typeof useApi<R>> & Pick<Exportable, 'csvUrl'> {
  const query = { ...(input.query as object | undefined), cursor: undefined, limit: undefined, format: 'csv' };
  return { ...useApi(route, input, options), csvUrl: urlOf(route, { ...input, query } as Input<R>) };
}
