import { counted } from '@/lib/audit/text/shorten';
import { sha256 } from '@/lib/platform/hash';
import type { Call } from '../call';
import type { Caller } from '../callers/caller';
import { CONTROLS, type Denial } from '../controls';
import { isOn, rulesOfTool, type Defence, type GatewayRules } from '../rules/schemas';
import type { Charge, Verdict } from './ledger';
import { filesRead } from './measure';

const SESSION_SECONDS = 24 * 60 * 60;

/** A new token resets nothing, but for the synthetic identity, whose runs must not spoil each other. */
export function subjectOf(caller: Caller): string {
  return caller.synthetic ? `synthetic:${caller.tokenId}` : `${caller.kind}:${caller.id}`;
}

function charge(rules: GatewayRules, name: Defence, amount: number, max: number | null, seconds?: number): Charge[] {
  if (max === null || !isOn(rules, name)) return [];
  return [{ name, amount, max, seconds: seconds ?? rules.limits.windowMinutes * 60 }];
}

function sessionCharges({ route: { rules }, sessionId }: Call): Charge[] {
  const { callsPerSession, sessionsPerWindow, windowMinutes } = rules.limits;
  return charge(rules, 'session-calls', 1, callsPerSession, SESSION_SECONDS).flatMap((calls) => {
    const name = `session:${sha256(sessionId)}`;
    return [
      { ...calls, name },
      { name: 'sessions', amount: 1, max: sessionsPerWindow, seconds: windowMinutes * 60, opens: name },
    ];
  });
}

export function chargesOfCall(call: Call): Charge[] {
  const { rules } = call.route;
  const { limits } = rules;
  const cost = rulesOfTool(rules, call.tool?.name)?.cost ?? 0;
  const files = limits.files === null ? 0 : filesRead(call);
  return [
    ...charge(rules, 'rate', 1, limits.callsPerMinute, 60),
    ...sessionCharges(call),
    ...(files > 0 ? charge(rules, 'files', files, limits.files) : []),
    ...(cost > 0 ? charge(rules, 'spend', cost, limits.spend) : []),
    // With nothing left, the tool would act and its result be withheld.
    ...chargesOfResult(rules, 0, 0).map((unspent) => ({ ...unspent, max: unspent.max - 1 })),
  ];
}

export function chargesOfResult(rules: GatewayRules, records: number, bytes: number): Charge[] {
  const { limits } = rules;
  return [...charge(rules, 'records', records, limits.records), ...charge(rules, 'bytes', bytes, limits.bytes)];
}

export function limitDenial({ name, seconds }: NonNullable<Verdict['over']>): Denial {
  const wait = seconds > 120 ? counted(Math.ceil(seconds / 60), 'minute') : counted(seconds, 'second');
  if (name.startsWith('session:')) {
    return { control: 'session-calls', message: 'This session has used all its calls. Start a new session.' };
  }
  if (name === 'sessions') {
    return { control: 'session-calls', message: `You have started too many sessions. Try again in ${wait}.` };
  }
  const control = name as Defence;
  const less = control === 'rate' || control === 'spend' ? 'Try' : 'Ask for less, or try';
  return { control, message: `${CONTROLS[control]} would be passed. ${less} again in ${wait}.` };
}
