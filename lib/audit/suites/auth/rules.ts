import type { Rule } from '@/lib/audit/model/rule';

export const AUTH_RULES: Rule[] = [];
