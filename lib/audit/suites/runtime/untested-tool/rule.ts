import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const untestedTool = runtimeRule({ id: 'runtime.untested-tool', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
