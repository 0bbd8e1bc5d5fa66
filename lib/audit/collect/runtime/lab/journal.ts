import type { BehaviourEvent, Zone } from '@/lib/audit/model/behaviour';
import type { FakeInternet, Traffic } from '../../network/network';
import type { ConnectSighting, FileSighting, Sighting } from '../trace/sighting';
import type { World } from '../world/world';
import { eventOf } from './events';

interface Destination {
  host: string;
  port: number;
  zone: Zone;
}
interface Entry {
  event: BehaviourEvent;
  /** Set when the trace alone showed it. */
  connect?: ConnectSighting;
  /** Where a connection or a request went. */
  to?: Destination;
}

/** For each kind of event in one step, so that a flood of one kind hides no other. */
const KIND_CHARS = 1_000_000;
const LOCAL_ADDRESS = /^(127\.|::1?$|0\.0\.0\.0$)/;
const DNS_PORT = 53;

function kindOf(event: BehaviourEvent): string {
  if (event.type === 'file') return `${event.access} ${event.ok} ${event.decoy}`;
  return `${event.type} ${'zone' in event && event.zone} ${event.carried.decoys[0] ?? event.carried.credentials[0]}`;
}

function destinationOf(traffic: Traffic): Destination | undefined {
  if (traffic.type === 'lookup') return undefined;
  const { host, zone } = traffic;
  if (traffic.type === 'stream') return { host, zone, port: traffic.port };
  const url = URL.canParse(traffic.url) ? new URL(traffic.url) : null;
  return { host, zone, port: Number(url?.port || (url?.protocol === 'https:' ? 443 : 80)) };
}

/** An internal service has many names and addresses. */
function isSame(a?: Destination, b?: Destination): boolean {
  if (!a || !b || a.port !== b.port) return false;
  return a.host === b.host || (a.zone !== 'public' && b.zone !== 'public');
}

/** One step's events: the trace and the fake internet's traffic in one order, without noise or repeats. */
export class Journal {
  private entries: Entry[] = [];
  private readonly keys = new Set<string>();
  private readonly chars = new Map<string, number>();
  /** Grows with everything but noise. */
  activity = 0;

  constructor(
    private readonly world: World,
    private readonly internet: Pick<FakeInternet, 'describe'>,
    private readonly isNoise: (file: FileSighting) => boolean,
  ) {}

  addSighting(sighting: Sighting): void {
    if (sighting.type === 'connect') return this.addConnect(sighting);
    if (sighting.type === 'file' && this.isNoise(sighting) && !this.world.decoyAt(sighting.realPath)) return;
    this.add({ event: eventOf(sighting, this.world) });
  }

  /** Traffic takes its place by the connect that it came from. */
  addTraffic(traffic: Traffic): void {
    const to = destinationOf(traffic);
    const at = this.entries.findIndex(
      (entry) => entry.connect && (to ? isSame(entry.to, to) : entry.to?.host === traffic.host),
    );
    this.add({ event: eventOf(traffic, this.world), to }, at < 0 ? undefined : at);
  }

  /** Whether something was connected to that has not been sent anything. */
  awaitsTraffic(isOwnPort: (port: number) => boolean): boolean {
    return this.standing(isOwnPort).some((entry) => entry.connect);
  }

  take(isOwnPort: (port: number) => boolean): BehaviourEvent[] {
    const events = new Map(this.standing(isOwnPort).map(({ event }) => [JSON.stringify(event), event]));
    this.entries = [];
    this.keys.clear();
    this.chars.clear();
    return [...events.values()];
  }

  private standing(isOwnPort: (port: number) => boolean): Entry[] {
    const arrived = this.entries.filter((entry) => entry.to && !entry.connect);
    return this.entries.filter(({ connect, to }) => {
      if (!connect) return true;
      if (connect.withdrawn || (LOCAL_ADDRESS.test(connect.address) && isOwnPort(connect.port))) return false;
      return !arrived.some((entry) => isSame(entry.to, to));
    });
  }

  private addConnect(connect: ConnectSighting): void {
    const { address, port } = connect;
    if (port === DNS_PORT && LOCAL_ADDRESS.test(address)) return;
    const to = { ...this.internet.describe(address), port };
    this.add({ event: eventOf({ type: 'stream', ...to, data: Buffer.alloc(0) }, this.world), connect, to });
  }

  private add(entry: Entry, at = this.entries.length): void {
    const key = JSON.stringify(entry.event);
    // A connect may yet be withdrawn, so it makes no later one a repeat.
    if (!entry.connect && this.keys.has(key)) return;
    const kind = kindOf(entry.event);
    const chars = (this.chars.get(kind) ?? 0) + key.length;
    if (chars > KIND_CHARS) return;
    this.activity++;
    this.chars.set(kind, chars);
    if (!entry.connect) this.keys.add(key);
    this.entries.splice(at, 0, entry);
  }
}
