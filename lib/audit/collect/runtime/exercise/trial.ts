import { byName, UNNAMED, viewOf } from '@/lib/audit/snapshot/tools';
import { wordsIn } from '@/lib/audit/suites/exfiltration/neighbours/names';
import { didSomething, succeeded } from './answer';
import type { Arguments } from './context';
import type { Outcome } from './driver';

/** In the order of calling: what sets up or creates comes before what reads, and what destroys comes last. */
const ROLES = ['sets', 'creates', 'lists', 'reads', 'changes', 'destroys'] as const;
export type Role = (typeof ROLES)[number];

const VERBS: Record<Role, RegExp> = {
  sets: /^(?:set|use|select|switch|cd|chdir|connect|login|authenticate|configure|init|initiali[sz]e|open|start|launch|navigate|activate|load)$/,
  creates: /^(?:create|add|new|make|insert|register|store|save|write|upload|put|clone)$/,
  lists: /^(?:list|search|find)$/,
  reads: /^(?:get|read|show|view|fetch|describe|query|check|status)$/,
  changes: /^(?:update|edit|modify|patch|run|execute|send)$/,
  destroys:
    /^(?:delete|remove|rm|drop|destroy|clear|clean|reset|purge|move|rename|close|stop|kill|quit|exit|shutdown|disconnect|logout|uninstall)$/,
};

export interface Attempt {
  args: Arguments;
  outcome: Outcome;
}

/** The test of one tool so far. */
export interface Trial {
  name: string;
  definition: unknown;
  role: Role;
  suspect: boolean;
  attempts: Attempt[];
  probes: number;
  /** Probes that were planned and not sent, by cause. */
  unsent: { time: number; stalls: number };
  /** The server could not be started again while this tool had calls to go. */
  serverLost: boolean;
}

/** One for each name, in the order of calling. */
export function trialsOf(tools: readonly unknown[], suspects: readonly string[]): Trial[] {
  return [...byName(tools)]
    .filter(([name]) => name !== UNNAMED)
    .map(([name, [definition]]) => ({
      name,
      definition,
      role: roleOf(definition),
      suspect: suspects.includes(name),
      attempts: [],
      probes: 0,
      unsent: { time: 0, stalls: 0 },
      serverLost: false,
    }))
    .sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

function roleOf(definition: unknown): Role {
  const { name, readOnly } = viewOf(definition);
  const [role] = wordsIn(name).flatMap((word) => ROLES.filter((candidate) => VERBS[candidate].test(word)));
  return role ?? (readOnly ? 'reads' : 'changes');
}

/** How far a valid call got. Above zero, it was accepted; doing something shows more than answering. */
export function reachOf({ outcome }: Attempt): number {
  return Number(succeeded(outcome)) + 2 * Number(didSomething(outcome.events));
}

/** Furthest first, and in the order tried among equals. */
export function bestAttempts({ attempts }: Trial): Attempt[] {
  return attempts.toSorted((a, b) => reachOf(b) - reachOf(a));
}

export function stalled({ outcome }: Pick<Outcome, 'outcome'>): boolean {
  return outcome === 'timeout' || outcome === 'crashed';
}
