import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const undeclaredProcess = runtimeRule({ id: 'runtime.undeclared-process', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
