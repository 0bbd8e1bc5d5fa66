import { SIGNAL_TITLES, type Repository, type SignalName } from '@/lib/audit/model/repository';
import type { Rule } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { finding } from '../finding';

/** A finding for each of these signals that says no. One that could not be looked up is a gap, never a pass. */
export function judgeSignals(
  { url, signals, turnedOff }: Repository,
  severities: Partial<Record<SignalName, Severity>>,
): ReturnType<Rule['check']> {
  const judged = (Object.entries(severities) as [SignalName, Severity][]).flatMap(([name, severity]) => {
    const signal = signals[name];
    return signal ? [{ name, severity, ...signal }] : [];
  });
  const off = turnedOff.length > 0 ? `Turned off: ${turnedOff.join('; ')}.` : null;
  if (judged.length === 0) return { notApplicable: off ?? 'There is nothing to judge it by.' };
  const findings = judged
    .filter(({ answer }) => answer === 'no')
    .map(({ name, severity, detail }) =>
      finding(`repository:${name}`, severity, detail, { Repository: url, [SIGNAL_TITLES[name]]: 'no' }, 'high'),
    );
  const unknown = judged.filter(({ answer }) => answer === 'unknown');
  const unchecked = unknown.filter((signal) => signal.unchecked);
  const why = (some: typeof judged): string => [...new Set(some.map(({ detail }) => detail))].join(' ');
  if (unknown.length === judged.length) return { skipped: `Unknown. ${why(unknown)}` };
  if (unchecked.length === 0) return findings;
  return {
    findings,
    gap: `Unknown: ${unchecked.map(({ name }) => SIGNAL_TITLES[name]).join('; ')}. ${why(unchecked)}`,
  };
}
