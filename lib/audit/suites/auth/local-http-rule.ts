import type { Source } from '@/lib/audit/model/launch';
import { speaksMcp, type LocalAnswer, type LocalListener } from '@/lib/audit/model/local-access';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { flagValues, readRunFlags } from '@/lib/audit/model/run-flags';
import type { Severity } from '@/lib/audit/model/severity';
import { isObserved } from '@/lib/audit/model/unobserved';
import { finding } from '../finding';
import { inspectionRule } from '../inspection-rule';

export interface Exposure {
  listener: LocalListener;
  isConfigured: boolean;
  /** Whether other machines can reach the port. A container's launch decides that, and not its socket. */
  isPublished: boolean;
  /** For a flaw that lets a stranger in, and for one that falls short of that. */
  full: Severity;
  lesser: Severity;
}

export interface Flaw {
  severity: Severity;
  /** Completes a sentence whose subject is the server. */
  what: string;
  facts?: Record<string, string>;
}

interface LocalHttpRule extends Omit<Rule, 'suite' | 'hazard' | 'owasp' | 'reads' | 'check'> {
  judge(exposure: Exposure): Flaw | null;
}

/** Who can reach a port, going by the launch alone. */
function reachOf(source: Source, port: number | null): 'nobody' | 'machine' | 'network' {
  if (source.type !== 'oci') return 'network';
  const { flags } = readRunFlags(source.runFlags);
  const isShared = flagValues(flags, '--network', '--net').includes('host');
  const publishesAll =
    flags.some(([name]) => name === '--publish-all') || source.runFlags.some((word) => /^-[itd]*P[itd]*$/.test(word));
  if (isShared || publishesAll) return 'network';
  const published = flagValues(flags, '-p', '--publish').filter((value) => {
    const [, first, last = first] = /(\d+)(?:-(\d+))?(?:\/tcp)?$/.exec(value) ?? [];
    return port !== null && Number(first) <= port && port <= Number(last);
  });
  if (published.length === 0) return 'nobody';
  return published.every((value) => /^(127\.|\[::1\]|localhost:)/.test(value)) ? 'machine' : 'network';
}

export function told({ status, accepted }: LocalAnswer): string {
  return `${accepted ? 'accepted' : 'refused'} (${status === null ? 'no answer' : `HTTP ${status}`})`;
}

function findingOf({ listener, isConfigured }: Exposure, change: string | null, flaw: Flaw): FindingDraft {
  const { address, port, path, speaks, control } = listener;
  const mode = isConfigured ? 'As configured, the server' : `In an optional mode (${change}), the server`;
  const subject = `${isConfigured ? 'configured' : 'optional'}:${speaks}:${port ?? 'any'}`;
  return finding(subject, flaw.severity, `${mode} ${flaw.what}.`, {
    Launch: change === null ? 'As configured' : `As configured, but ${change}`,
    'Listens on': `${address.includes(':') ? `[${address}]` : address}:${port ?? '(any free port)'}`,
    ...(speaksMcp(listener) && { Endpoint: `${path} (${speaks})` }),
    ...(speaks !== 'other' && { 'Control, with no token': told(control) }),
    ...flaw.facts,
  });
}

/** A rule over each port that a local server opened in the sandbox. */
export function localHttpRule({ judge, ...rule }: LocalHttpRule): Rule {
  return inspectionRule('localAccess', {
    ...{ ...rule, suite: 'auth', hazard: null, owasp: ['MCP07:2025'], reads: ['settings'] },
    check({ http }, { settings }) {
      if (!isObserved(http)) return http ?? [];
      if (http.launches.every(({ listeners }) => listeners.length === 0)) {
        return { notApplicable: 'It opened no port, and no HTTP mode was found.' };
      }
      const findings = http.launches.flatMap(({ change, listeners }) =>
        listeners.flatMap((listener) => {
          const isConfigured = change === null;
          const reach = reachOf(settings.source, listener.port);
          const [full, lesser] =
            isConfigured && reach !== 'nobody' ? (['high', 'medium'] as const) : (['medium', 'low'] as const);
          const exposure = { listener, isConfigured, isPublished: reach === 'network', full, lesser };
          const flaw = judge(exposure);
          return flaw ? [findingOf(exposure, change, flaw)] : [];
        }),
      );
      const distinct = [...new Map(findings.map((one) => [one.subject, one])).values()];
      const isUntested = (one: LocalListener): boolean => speaksMcp(one) && one.control.accepted && !one.challenges;
      if (!http.launches.some(({ listeners }) => listeners.some(isUntested))) return distinct;
      const gap = 'Its HTTP mode stopped answering the control request, so its refusals prove nothing.';
      if (http.launches[0]?.listeners.some(isUntested)) return { findings: distinct, gap };
      return distinct.length > 0 ? distinct : { notApplicable: gap };
    },
  });
}
