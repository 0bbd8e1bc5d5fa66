import { useQueryState } from 'nuqs';

/** A list's page in the URL, as the API's query and as the pager's props. */
export function useCursor(name = 'cursor'): {
  query: { cursor?: string; limit: number };
  pager: { cursor: string | null; onCursorChange: (cursor: string | null) => void };
} {
  const [cursor, setCursor] = useQueryState(name);
  return {
    query: { cursor: cursor ?? undefined, limit: 20 },
    pager: { cursor, onCursorChange: (next) => void setCursor(next) },
  };
}
