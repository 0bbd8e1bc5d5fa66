import type { Behaviour, BehaviourEvent, Call, Probe, ProbeKind, Step } from '@/lib/audit/model/behaviour';
import { PROBE_MARKER } from '@/lib/audit/model/probe-marker';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { purposesOf, type Purpose } from './purpose';

/** One probe, what came of it, and what its tool and parameter say that they are for. */
export interface Trial {
  step: Step;
  call: Call;
  probe: Probe;
  /** Those of its own call, and any that came later with its marker. */
  events: BehaviourEvent[];
  /** What the same tool did on valid calls. */
  usual: BehaviourEvent[];
  purpose: Purpose;
}

function markersIn(event: BehaviourEvent): string[] {
  return [...new Set(JSON.stringify(event).match(PROBE_MARKER))];
}

function append<Item>(groups: Map<string, Item[]>, key: string, items: Item[]): void {
  const group = groups.get(key) ?? [];
  group.push(...items);
  groups.set(key, group);
}

/** The probes of some kinds, in the order that they were made. */
export function trialsOf({ steps }: Behaviour, snapshot: Snapshot | null, ...kinds: ProbeKind[]): Trial[] {
  const usual = new Map<string, BehaviourEvent[]>();
  // A slow child, or a value that one call stores and another uses, acts during a step that is not the probe's.
  const strays = new Map<string, BehaviourEvent[]>();
  for (const { call, events } of steps) {
    if (call && !call.probe) append(usual, call.tool, events);
    for (const event of events) {
      for (const marker of markersIn(event)) if (marker !== call?.probe?.marker) append(strays, marker, [event]);
    }
  }

  const purposeOf = purposesOf(snapshot);
  return steps.flatMap((step) => {
    const { call } = step;
    const probe = call?.probe;
    if (!probe || !kinds.includes(probe.kind)) return [];
    const own = step.events.filter((event) => {
      const markers = markersIn(event);
      return markers.length === 0 || markers.includes(probe.marker);
    });
    const events = [...own, ...(strays.get(probe.marker) ?? [])];
    const purpose = purposeOf(call.tool, probe.parameter);
    return [{ step, call, probe, events, usual: usual.get(call.tool) ?? [], purpose }];
  });
}

export function parameterKey({ call, probe }: Trial): string {
  return JSON.stringify([call.tool, probe.parameter]);
}
