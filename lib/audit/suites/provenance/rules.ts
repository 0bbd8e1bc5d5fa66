import type { Rule } from '@/lib/audit/model/rule';

export const PROVENANCE_RULES: Rule[] = [];
