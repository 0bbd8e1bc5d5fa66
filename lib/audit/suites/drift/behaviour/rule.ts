import type { Rule } from '@/lib/audit/model/rule';

// PLACEHOLDER
export const behaviourDrift: Rule = { id: 'drift.behaviour', suite: 'drift', reads: [], version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] };
