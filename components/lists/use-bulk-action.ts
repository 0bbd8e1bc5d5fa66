'use client';

import { useMutation, useQueryClient, type UseMutationResult } from '@tanstack/react-query';
import { toast } from 'sonner';
import { messageOf } from '@/components/ui/error-message';
import { countOf } from '@/components/ui/format';

const PROGRESS_FROM = 20;
const MAX_CAUSES = 5;
const REFUSALS_SHOWN_MS = 30_000;

interface BulkAction<Row> {
  rows: Row[];
  act: (row: Row) => Promise<unknown>;
}

/** A line for each cause, the commonest first. */
function byCause(messages: string[]): string {
  const causes = [...new Set(messages)]
    .map((cause) => ({ cause, count: messages.filter((message) => message === cause).length }))
    .sort((a, b) => b.count - a.count);
  const lines = causes.slice(0, MAX_CAUSES).map(({ cause, count }) => `${count} × ${cause}`);
  const more = causes.length - MAX_CAUSES;
  return [...lines, ...(more > 0 ? [`And ${countOf(more, 'other cause')}.`] : [])].join('\n');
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
      let progress: string | number | undefined;
      for (const [index, row] of rows.entries()) {
        if (rows.length >= PROGRESS_FROM && index % PROGRESS_FROM === 0) {
          progress = toast.loading(`${index} of ${countOf(rows.length, noun)} done`, { id: progress });
        }
        await act(row).catch((error: unknown) => refusals.set(row.id, messageOf(error)));
      }
      if (progress !== undefined) toast.dismiss(progress);
      const succeeded = `${countOf(rows.length - refusals.size, noun)} ${done}`;
      if (refusals.size === 0) toast.success(succeeded);
      else {
        toast.error(`${succeeded}, ${refusals.size} refused`, {
          description: byCause([...refusals.values()]),
          descriptionClassName: 'whitespace-pre-line text-fg!',
          duration: REFUSALS_SHOWN_MS,
          closeButton: true,
        });
      }
      return [...refusals.keys()];
    },
    onSettled: () => client.invalidateQueries(),
  });
}
