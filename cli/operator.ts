import type { Author } from '@/lib/trail/work';

/** Who the trail names for a command that was run with direct access to the database. */
export const OPERATOR: Author = { id: null, name: 'Command line' };
