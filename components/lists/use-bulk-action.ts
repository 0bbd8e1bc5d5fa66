'use client';

import { useMutation, useQueryClient, type UseMutationResult } from '@tanstack/react-query';
import { toast } from 'sonner';
import { messageOf } from '@/components/ui/error-message';
import { countOf } from '@/components/ui/format';

interface BulkAction<Row> {
  rows: Row[];
  act: (row: Row) => Promise<unknown>;
}

/**
 * Acts on each row in turn, so that a refusal costs only its own row, and reports once.
 * Resolves to the ids that were refused, which stay selected.
 */
export function useBulkAction<Row extends { id: string }>(
  noun: string,
  done: string,
): UseMutationResult<string[], Error, BulkAction<Row>> {
  const client = useQueryClient();
  return useMutation({
    async mutationFn({ rows, act }) {
      const refusals = new Map<string, string>();
      for (const row of rows) await act(row).catch((error: unknown) => refusals.set(row.id, messageOf(error)));
      if (rows.length > refusals.size) toast.success(`${countOf(rows.length - refusals.size, noun)} ${done}`);
      if (refusals.size > 0) {
        toast.error(`${countOf(refusals.size, noun)} not ${done}`, {
          description: [...new Set(refusals.values())].slice(0, 3).join(' '),
        });
      }
      return [...refusals.keys()];
    },
    onSettled: () => client.invalidateQueries(),
  });
}
