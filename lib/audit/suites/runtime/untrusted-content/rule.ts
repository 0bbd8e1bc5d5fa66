import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const untrustedContent = runtimeRule({ id: 'runtime.untrusted-content', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
