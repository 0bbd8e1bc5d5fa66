'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, toUpload, type BodyOf } from '@/components/api/client';
import { useDebounced } from '@/components/ui/use-debounced';
import type { ImportPlan } from '@/lib/inventory/schemas';

const TYPING_PAUSE_MS = 300;

/** What was typed, or a file with the time that it was chosen, since a corrected file keeps its name. */
export type Source = string | { file: File; chosenAt: number };

export async function bodyOf(source: Source): Promise<BodyOf<'POST /import-previews'>> {
  return typeof source === 'string' ? { text: source } : { file: await toUpload(source.file) };
}

interface Preview {
  plan: ImportPlan | undefined;
  error: Error | null;
  /** False while the plan is still that of an earlier source. */
  current: boolean;
  retry: () => void;
}

export function useImportPreview(source: Source): Preview {
  const settled = useDebounced(source, TYPING_PAUSE_MS);
  const isEmpty = (given: Source): boolean => typeof given === 'string' && given.trim() === '';
  const { data, error, isPlaceholderData, isPending, refetch } = useQuery({
    queryKey: ['POST /import-previews', settled],
    queryFn: async ({ signal }) => api('POST /import-previews', { body: await bodyOf(settled) }, signal),
    enabled: !isEmpty(settled),
    placeholderData: keepPreviousData,
    // A pasted config may hold secrets, so it does not stay in the cache.
    gcTime: 0,
  });
  const retry = (): void => void refetch();
  if (isEmpty(source) || isEmpty(settled)) return { plan: undefined, error: null, current: isEmpty(source), retry };
  return { plan: data, error, current: settled === source && !isPlaceholderData && !isPending, retry };
}
