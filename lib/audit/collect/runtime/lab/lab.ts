import type { BehaviourEvent, Internet } from '@/lib/audit/model/behaviour';
import type { SandboxSpec } from '../../sandbox/spec';
import type { Sandboxed } from '../../sandbox/supervise';

/** `env` is laid over the lab's own variables. */
export interface StartChanges extends Partial<Pick<SandboxSpec, 'argv' | 'env' | 'cwd'>> {
  /** Further absent programs to give a stand-in. */
  standIns?: string[];
}

/** A furnished sandbox on a fake internet, watched from outside. It runs one program at a time. */
export interface Lab {
  /** Stops what runs, and starts afresh with new decoy files. `changes` apply to this start alone. */
  start(changes?: StartChanges): Promise<Sandboxed>;
  setInternet(internet: Internet): void;
  /**
   * What has happened since the last time: in order, without the runtime's noise or repeats, with stable and bounded
   * text. It first waits, briefly, for children that are still at work.
   */
  drain(): Promise<BehaviourEvent[]>;
}
