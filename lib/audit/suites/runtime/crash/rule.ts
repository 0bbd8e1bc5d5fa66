import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const crash = runtimeRule({ id: 'runtime.crash', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
