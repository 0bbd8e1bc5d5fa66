export const IDLE_POLL_MS = 15_000;
export const AUDIT_POLL_MS = 1000;
