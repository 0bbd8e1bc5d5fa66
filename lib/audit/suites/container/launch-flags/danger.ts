import type { Severity } from '@/lib/audit/model/severity';

/** One thing that a launch lets a container do. */
export interface Danger {
  /** The same for every spelling. */
  subject: string;
  severity: Severity;
  /** Completes "The container is started with …". */
  what: string;
}
