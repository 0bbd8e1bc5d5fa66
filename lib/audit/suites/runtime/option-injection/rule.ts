import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const optionInjection = runtimeRule({ id: 'runtime.option-injection', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
