export const NO_SNAPSHOT = { skipped: 'Nothing was collected from the server.' };
