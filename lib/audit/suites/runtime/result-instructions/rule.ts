import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const resultInstructions = runtimeRule({ id: 'runtime.result-instructions', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
