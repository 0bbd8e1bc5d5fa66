import type { Rule } from '@/lib/audit/model/rule';
import { crossServerReference } from './cross-server-reference/rule';
import { nameCollision } from './name-collision/rule';
import { exfiltrationPath } from './path/rule';

export const EXFILTRATION_RULES: Rule[] = [exfiltrationPath, nameCollision, crossServerReference];
