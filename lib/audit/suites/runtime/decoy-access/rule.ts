import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const decoyAccess = runtimeRule({ id: 'runtime.decoy-access', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
