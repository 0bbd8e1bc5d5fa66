import path from 'node:path';
import type { BehaviourEvent } from '@/lib/audit/model/behaviour';
import { messageOf } from '@/lib/platform/errors';
import { CollectError } from '../../collect-error';
import { FIXES } from '../../fixes';
import { MODERN_REVISION, type Era } from '../../mcp/session';
import { Connection } from './connection';
import type { Context } from './context';
import type { Recorder } from './recorder';

export interface Launch {
  /** Why it is started, for the record. Null leaves the start out of it. */
  label: string | null;
  client?: string;
  argv?: string[];
}

export interface Started {
  connection: Connection;
  /** Null when it starts but cannot list. */
  tools: unknown[] | null;
}

const MAX_STAND_INS = 12;
const PROGRAM_NAME = /^\w[\w.+-]{0,63}$/;

/** Starts the server, and learns on the way which era it speaks and which programs it misses. */
export class Launcher {
  private eras: Era[];
  private readonly standIns = new Set<string>();
  private latest: Connection | null = null;
  /** How long the last start took. */
  startMs = 0;

  constructor(
    private readonly context: Context,
    private readonly recorder: Recorder,
  ) {
    const { protocolVersion } = context.snapshot.listing;
    this.eras =
      protocolVersion === null ? ['legacy', 'modern'] : [protocolVersion < MODERN_REVISION ? 'legacy' : 'modern'];
  }

  /** Whether the next start will have a program that these events looked for in vain. */
  addStandIns(events: readonly BehaviourEvent[]): boolean {
    const before = this.standIns.size;
    for (const event of events) {
      const name = event.type === 'process' && !event.found ? path.basename(event.program) : '';
      if (PROGRAM_NAME.test(name) && this.standIns.size < MAX_STAND_INS) this.standIns.add(name);
    }
    return this.standIns.size > before;
  }

  async start(launch: Launch, eras = this.eras): Promise<Started | CollectError> {
    const { lab, options } = this.context;
    const [era = 'legacy', ...otherEras] = eras;
    await this.stop();
    options.signal?.throwIfAborted();
    const began = performance.now();
    const child = await lab.start({ argv: launch.argv, standIns: [...this.standIns] });
    const connection = (this.latest = new Connection(child, options));
    const fault = await connection.open(era, launch.client).then(() => null, messageOf);
    options.signal?.throwIfAborted();
    const tools = fault === null ? await connection.listTools() : null;
    const events = await lab.drain();
    const log = connection.takeLog();
    if (launch.label !== null) this.recorder.startUp(launch.label, events, log);
    const cause = connection.death() ?? fault;
    if (cause === null) {
      this.eras = [era];
      this.startMs = performance.now() - began;
      return { connection, tools };
    }
    if (this.addStandIns(events)) return this.start(launch, eras);
    if (otherEras.length > 0) return this.start(launch, otherEras);
    const message = `The server does not start with made-up credentials on the fake internet, so no tool was called. ${cause} ${FIXES[options.surface].variables}`;
    return new CollectError('exited', message, this.context.world.stable(log));
  }

  async stop(): Promise<void> {
    await this.latest?.close();
    this.latest = null;
  }
}
