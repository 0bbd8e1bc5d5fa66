import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const errorLeak = runtimeRule({ id: 'runtime.error-leak', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
