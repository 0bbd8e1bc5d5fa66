import type { Rule } from '@/lib/audit/model/rule';

export const DEPENDENCIES_RULES: Rule[] = [];
