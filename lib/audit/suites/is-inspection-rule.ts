import { INSPECTION_PARTS } from '@/lib/audit/model/inspection';
import { ruleById } from './registry';

/** Whether it is chiefly about a server's files and origin, which are inspected without running it. */
export function isInspectionRule(id: string): boolean {
  const [part] = ruleById(id)?.reads ?? [];
  return part !== undefined && part in INSPECTION_PARTS;
}
