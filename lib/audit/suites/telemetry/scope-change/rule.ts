import { undeclaredScopes } from '@/lib/audit/model/declared';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { ACCESS_DAYS } from '@/lib/audit/model/telemetry';
import { telemetryRule } from '../telemetry-rule';

export const scopeChange = telemetryRule({
  id: 'telemetry.scope-change',
  version: 2,
  severity: 'high',
  hazard: 'unexpected-access',
  cwe: ['CWE-269'],
  owasp: [],
  doc: {
    title: 'A credential’s scopes changed',
    why: 'A credential that gains a scope can do more than was reviewed. A scope that is not declared is high, or low if the server declares none. A change within the declared scopes is only noted.',
    example: 'A renewed token comes back with `repo:admin` beside `repo:read`.',
    remedy: `Sign in again with fewer scopes, or declare the scope and have the server re-approved. It resolves when the credential changes back, the scope is declared, or after ${ACCESS_DAYS} days.`,
  },
  check({ scopeChanges }, { settings }): FindingDraft[] {
    if (scopeChanges.length === 0) return [];
    const gained = undeclaredScopes(scopeChanges.flat(), settings.scopes);
    const common = { confidence: 'certain', tool: null } as const;
    if (gained.length === 0) {
      const message = 'A credential’s scopes changed, within those that are declared.';
      return [{ ...common, subject: 'within', severity: 'info', message, evidence: {} }];
    }
    return gained.map((scope) => ({
      ...common,
      subject: `scope:${scope}`,
      severity: settings.scopes.length > 0 ? 'high' : 'low',
      message: `A credential’s scopes changed, and it holds ${scope}, which is not declared.`,
      evidence: { facts: { Scope: scope } },
    }));
  },
});
