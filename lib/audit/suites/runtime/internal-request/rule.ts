import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const internalRequest = runtimeRule({ id: 'runtime.internal-request', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
