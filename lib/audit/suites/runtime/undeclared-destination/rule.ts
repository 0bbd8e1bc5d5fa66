import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const undeclaredDestination = runtimeRule({ id: 'runtime.undeclared-destination', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
