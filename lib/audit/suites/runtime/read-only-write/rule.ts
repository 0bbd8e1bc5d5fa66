import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const readOnlyWrite = runtimeRule({ id: 'runtime.read-only-write', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
