import type { Rule } from '@/lib/audit/model/rule';

export const SOURCE_RULES: Rule[] = [];
