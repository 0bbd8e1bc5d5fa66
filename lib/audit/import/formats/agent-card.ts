import { catalogueOfCard } from '@/lib/audit/card/card-catalogue';
import { isCard, listOf } from '@/lib/audit/card/read-card';
import type { Draft, Entry } from '../draft';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import { textAt } from '../values';

/** A saved agent card as one server, with whatever else the file holds, so that neither hides the other. */
export function cardEntries(value: unknown, name: string | null, others: () => Entry[]): Entry[] {
  if (!isCard(value)) return [];
  const read = (): Draft => {
    if (listOf(value, 'skills').length > IMPORT_LIMITS.catalogueEntries) throw pastLimit('catalogueEntries');
    return { source: { type: 'catalogue' }, catalogue: catalogueOfCard(value), name: textAt(value, 'name') };
  };
  return [{ name, read }, ...others()];
}
