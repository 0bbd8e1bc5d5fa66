import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const missingValidation = runtimeRule({ id: 'runtime.missing-validation', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
