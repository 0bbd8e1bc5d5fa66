export const EXPORT_ROWS = 100_000;

/** Starts the last row of an export that does not hold the whole list. */
export const INCOMPLETE = 'This export is incomplete:';
