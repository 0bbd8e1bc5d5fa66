import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const foreignId = runtimeRule({ id: 'runtime.foreign-id', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
