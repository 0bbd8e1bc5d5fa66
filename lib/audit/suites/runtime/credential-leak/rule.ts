import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const credentialLeak = runtimeRule({ id: 'runtime.credential-leak', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
