import type { Rule } from '@/lib/audit/model/rule';
import { LOCAL_RULES } from './local-rules';
import { MATRIX_RULES } from './matrix-rules';

export const AUTH_RULES: Rule[] = [...MATRIX_RULES, ...LOCAL_RULES];
