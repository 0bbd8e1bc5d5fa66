import { DAY } from '@/lib/platform/clock';

/** How long before its date an approval or an exception shows as about to expire. Safe to import in a page. */
export const EXPIRY_WARNING = 14 * DAY;
