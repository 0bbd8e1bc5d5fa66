import type { ProcessSighting } from './sighting';

/** Shared by its threads. */
export interface TracedProcess {
  pid: number;
  cwd: string;
  /** Null while it runs the server's own program. */
  program: string | null;
  /** `set-up` is bubblewrap, and `launcher` what stands between that and the server. */
  role: 'set-up' | 'launcher' | 'server' | 'child';
  /** The step in which it was started. */
  step: number;
  /** A program that it has not found so far. */
  missing: ProcessSighting | null;
}

/** What the system says of a thread, while it lives. */
export type Ancestry = (thread: number) => { pid: number; parent: number } | null;

interface Birth {
  by: number;
  isThread: boolean;
  parent: TracedProcess;
  /** The parent as it was then. */
  inherited: TracedProcess;
}

const MAX_BIRTHS = 1024;

/**
 * Which process each thread belongs to. `clone` returns an id of the sandbox's own, which is not the one that strace
 * prints, so a new id is matched with a `clone` that has begun. The system is asked only when there are several.
 */
export class Family {
  private readonly threads = new Map<number, TracedProcess>();
  private births: Birth[] = [];
  private step = 0;

  constructor(private readonly ancestry: Ancestry) {}

  of(thread: number): TracedProcess {
    const known = this.threads.get(thread) ?? this.adopt(thread);
    this.threads.set(thread, known);
    return known;
  }

  expectBirth(by: number, isThread: boolean): void {
    const parent = this.of(by);
    this.births.push({ by, isThread, parent, inherited: { ...parent, step: this.step } });
    if (this.births.length > MAX_BIRTHS) this.births.shift();
  }

  cancelBirth(by: number): void {
    const failed = this.births.findLast((birth) => birth.by === by);
    this.births = this.births.filter((birth) => birth !== failed);
  }

  remove(thread: number): void {
    this.threads.delete(thread);
  }

  /** Whether a child that was started in this step is still there. */
  hasNewChild(): boolean {
    const unborn = this.births.filter((birth) => !birth.isThread).map((birth) => birth.inherited);
    const children = [...this.threads.values()].filter(({ role }) => role === 'child');
    return [...unborn, ...children].some(({ step }) => step === this.step);
  }

  nextStep(): void {
    this.step++;
  }

  private adopt(thread: number): TracedProcess {
    const birth = this.birthOf(thread);
    this.births = this.births.filter((other) => other !== birth);
    if (birth?.isThread) return birth.parent;
    const inherited = birth?.inherited ?? { cwd: '/', program: null, step: this.step };
    // Only the very first process is taken for bubblewrap without a parent that was.
    const isSetUp = birth ? birth.inherited.role === 'set-up' : this.threads.size === 0;
    return { ...inherited, pid: thread, role: isSetUp ? 'set-up' : 'child', missing: null };
  }

  private birthOf(thread: number): Birth | undefined {
    const known = this.births.length > 1 ? this.ancestry(thread) : null;
    if (!known) return this.births[0];
    const isThread = known.pid !== thread;
    const alike = this.births.filter((birth) => birth.isThread === isThread);
    return alike.find(({ parent }) => parent.pid === (isThread ? known.pid : known.parent)) ?? alike[0];
  }
}
