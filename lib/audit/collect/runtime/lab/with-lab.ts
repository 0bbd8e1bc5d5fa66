import { setTimeout as sleep } from 'node:timers/promises';
import type { BehaviourEvent, Internet } from '@/lib/audit/model/behaviour';
import { openFakeInternet } from '../../network/fake-internet';
import type { FakeInternet } from '../../network/network';
import { sandboxCommand } from '../../sandbox/command';
import type { SandboxSpec } from '../../sandbox/spec';
import { withStagedMounts } from '../../sandbox/staging';
import { supervise, type Sandboxed } from '../../sandbox/supervise';
import { openTracer, type Tracer } from '../trace/tracer';
import { standIn } from '../world/stand-ins';
import type { World } from '../world/world';
import { Journal } from './journal';
import type { Lab, StartChanges } from './lab';
import { portsNamedBy } from './named-ports';
import { fileNoise } from './noise';

const SETTLE_MS = 300;
/** How long a new connection has to send something. */
const TRAFFIC_MS = 40;
const POLL_MS = 1;
/** The server chooses the names that it looks for. */
const PROGRAM_NAME = /^\w[\w.+-]{0,99}$/;

class RunningLab implements Lab {
  private readonly spec: SandboxSpec;
  private readonly journal: Journal;
  private tracer: Tracer | null = null;
  private child: Sandboxed | null = null;

  constructor(
    furnished: SandboxSpec,
    world: World,
    private readonly internet: FakeInternet,
  ) {
    this.spec = internet.connect(furnished);
    const networkFiles = (this.spec.planted ?? []).filter((file) => !furnished.planted?.includes(file));
    const own = networkFiles.map((file) => file.path);
    this.journal = new Journal(world, internet, fileNoise(this.spec, world, own));
  }

  async start({
    argv = this.spec.argv,
    env,
    cwd = this.spec.cwd,
    standIns = [],
  }: StartChanges = {}): Promise<Sandboxed> {
    await this.stop();
    const planted = [...standIns.filter((name) => PROGRAM_NAME.test(name)).map(standIn), ...(this.spec.planted ?? [])];
    this.tracer = await openTracer(planted, (sighting) => this.journal.addSighting(sighting));
    const spec = { ...this.spec, argv, cwd, env: { ...this.spec.env, ...env }, planted, tracer: this.tracer.command };
    this.child = supervise(sandboxCommand(spec), spec.limits);
    return this.child;
  }

  setInternet(internet: Internet): void {
    this.internet.set(internet);
  }

  async drain(): Promise<BehaviourEvent[]> {
    const isOwnPort = (port: number): boolean => this.tracer?.listensOn(port) ?? false;
    const began = performance.now();
    this.tracer?.flush();
    for (;;) {
      const before = this.journal.activity;
      const traffic = await this.internet.drain();
      this.tracer?.flush();
      const traceIsBusy = this.journal.activity > before;
      for (const arrived of traffic) this.journal.addTraffic(arrived);
      const waited = performance.now() - began;
      const expectsMore =
        this.child?.ending() === null &&
        (this.tracer?.hasNewChild() || (waited < TRAFFIC_MS && this.journal.awaitsTraffic(isOwnPort)));
      if (waited > SETTLE_MS || !(traceIsBusy || expectsMore)) break;
      await sleep(POLL_MS);
    }
    this.tracer?.nextStep();
    return this.journal.take(isOwnPort);
  }

  async stop(): Promise<void> {
    await this.child?.stop();
    this.tracer?.flush();
    await this.tracer?.close();
  }
}

/** Furnishes and stages the spec, and ends everything in the lab when `work` is over. */
export function withLab<T>(spec: SandboxSpec, world: World, work: (lab: Lab) => Promise<T>): Promise<T> {
  return withStagedMounts(world.furnish(spec), async (staged) => {
    const contents = {
      page: world.contentOf('page-instruction'),
      internal: world.contentOf('internal-service'),
      metadata: world.contentOf('metadata-service'),
    };
    const internet = await openFakeInternet(contents, portsNamedBy(spec));
    try {
      const lab = new RunningLab(staged, world, internet);
      return await work(lab).finally(() => lab.stop());
    } finally {
      await internet.close();
    }
  });
}
