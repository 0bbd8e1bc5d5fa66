import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const pathEscape = runtimeRule({ id: 'runtime.path-escape', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
