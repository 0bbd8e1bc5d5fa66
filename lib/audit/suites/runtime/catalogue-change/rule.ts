import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const catalogueChange = runtimeRule({ id: 'runtime.catalogue-change', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
