import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const installScript = runtimeRule({ id: 'runtime.install-script', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
