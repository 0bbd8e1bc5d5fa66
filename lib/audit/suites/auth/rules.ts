import type { Rule } from '@/lib/audit/model/rule';
import { BOUNDARY_RULES } from './boundary-rules';
import { LOCAL_RULES } from './local-rules';
import { MATRIX_RULES } from './matrix-rules';

export const AUTH_RULES: Rule[] = [...BOUNDARY_RULES, ...MATRIX_RULES, ...LOCAL_RULES];
