import { matrixRule } from '../matrix-rule';

export const shortScope = matrixRule({
  id: 'auth.short-scope',
  version: 1,
  severity: 'high',
  cwe: ['CWE-863'],
  owasp: ['MCP02:2025', 'MCP07:2025'],
  doc: {
    title: 'A token without the needed scope is accepted',
    why: 'Scopes are how a person limits what a client may do. Where they are not enforced, the narrowest token has every power of its owner. Each case that names a `scope` is tried with a token that lacks it.',
    example: 'A token with only `documents:read` calls a tool that needs `records:read`.',
    remedy: 'Check the scope for each tool and resource, and answer HTTP 403 with `insufficient_scope`.',
  },
  guard: 'short-scope',
  lack: 'no case names the scope that it needs',
  message: (who, what) => `A token of ${who} without the scope that is needed got ${what}.`,
});
