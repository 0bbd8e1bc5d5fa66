import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const symlinkEscape = runtimeRule({ id: 'runtime.symlink-escape', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
