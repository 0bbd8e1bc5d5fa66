import type { ClassifiedTool } from './capability';

/** Events of one sort in one hour. */
export interface HourCount {
  hoursAgo: number;
  tool: string | null;
  count: number;
}

/** How far back each signal is judged. A finding resolves once its last event is older. */
export const RECENT_HOURS = 24;
export const DENIAL_DAYS = 7;
export const ACCESS_DAYS = 30;

/** What the call log shows of one server, without synthetic calls. */
export interface Telemetry {
  /** Every tool that it lists. */
  tools: ClassifiedTool[];
  denials: { tool: string | null; control: string | null; count: number }[];
  /** Hosts of calls that succeeded, and of its own traffic, which has no tool. */
  destinations: { host: string; tool: string | null }[];
  /** Hosts that its own process tried, and the sandbox refused. */
  refusedHosts: string[];
  /** Besides its declaration: its own address, and what it reached for when it was approved. */
  knownHosts: string[];
  /** The scopes after each credential's latest change. */
  scopeChanges: string[][];
  /** Recent refusals of arguments, by caller, each with how many calls of that tool went through in that hour. */
  invalid: (HourCount & { forwarded: number })[];
  /** In its present stage. Idle hours are left out. */
  volume: Record<'calls' | 'records', Omit<HourCount, 'tool'>[]>;
  /** The other gateways that send its events. */
  sources: { name: string; silent: boolean }[];
}
