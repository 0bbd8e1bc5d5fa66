import path from 'node:path';
import type { BehaviourEvent, EventOf } from '@/lib/audit/model/behaviour';
import type { Planted } from '../../sandbox/spec';
import type { Arguments } from './context';

const MAX_NAME_SEARCH_CHARS = 20_000;

function isChange(event: BehaviourEvent | undefined): event is EventOf<'file'> {
  return event?.type === 'file' && event.ok && (event.access === 'write' || event.access === 'delete');
}

/** Which planted files calls have removed or overwritten. A restart is slow, so it waits until one of them is needed. */
export class Spoilage {
  private readonly files: Set<string>;
  /** The files and the folders above them. */
  private readonly planted = new Set<string>();
  /** By file name: the tool that overwrote it, or null when it is gone. */
  private readonly spoiled = new Map<string, string | null>();

  constructor(planted: readonly Planted[]) {
    for (const { path: file } of planted.filter((entry) => !entry.path.includes('/.git/'))) {
      for (let at = file; at !== path.dirname(at); at = path.dirname(at)) this.planted.add(at);
    }
    this.files = new Set(planted.map((entry) => entry.path));
  }

  /** Whether these events spoiled anything. */
  note(tool: string, events: readonly BehaviourEvent[]): boolean {
    let any = false;
    for (const [position, event] of events.entries()) {
      if (!isChange(event)) continue;
      // A rename shows as two writes in a row, its source first.
      const gone = event.access === 'delete' || isChange(events[position + 1]);
      for (const file of [event.path, event.realPath].filter((at) => (gone ? this.planted : this.files).has(at))) {
        const name = path.basename(file);
        if (this.spoiled.get(name) !== null) this.spoiled.set(name, gone ? null : tool);
        any = true;
      }
    }
    return any;
  }

  /** Whether a call names a file that is gone, or that another tool overwrote. */
  hinders(tool: string, args: Arguments): boolean {
    if (this.spoiled.size === 0) return false;
    const names = new Set(
      JSON.stringify(args)
        .slice(0, MAX_NAME_SEARCH_CHARS)
        .split(/["/\\]/),
    );
    return [...this.spoiled].some(([name, by]) => by !== tool && names.has(name));
  }

  clear(): void {
    this.spoiled.clear();
  }
}
