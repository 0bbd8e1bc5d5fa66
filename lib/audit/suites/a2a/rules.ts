import type { Rule } from '@/lib/audit/model/rule';

export const A2A_RULES: Rule[] = [];
