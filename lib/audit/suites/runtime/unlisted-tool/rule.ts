import { runtimeRule } from '../runtime-rule';

// PLACEHOLDER
export const unlistedTool = runtimeRule({ id: 'runtime.unlisted-tool', version: 1, severity: 'high', hazard: null, cwe: [], owasp: [], doc: { title: '', why: '', example: '', remedy: '' }, check: () => [] });
