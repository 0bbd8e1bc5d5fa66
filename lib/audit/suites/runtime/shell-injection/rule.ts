import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const shellInjection = runtimeRule({ id: 'runtime.shell-injection', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
