import type { Rule } from '@/lib/audit/model/rule';

export const CONTAINER_RULES: Rule[] = [];
