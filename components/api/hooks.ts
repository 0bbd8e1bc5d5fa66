'use client';

import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { api, type ApiError, type Input, type Reply, type Route } from './client';

export function useApi<R extends Route>(
  route: R,
  input: Input<R>,
  options: Omit<UseQueryOptions<Reply<R>, ApiError>, 'queryKey' | 'queryFn'> = {},
): UseQueryResult<Reply<R>, ApiError> {
  return useQuery({ queryKey: [route, input], queryFn: ({ signal }) => api(route, input, signal), ...options });
}

/** A change touches many views, and a refusal often means that the view was stale, so both refresh what is shown. */
export function useAction<R extends Route>(route: R): UseMutationResult<Reply<R>, ApiError, Input<R>> {
  const client = useQueryClient();
  return useMutation({ mutationFn: (input) => api(route, input), onSettled: () => client.invalidateQueries() });
}
