import type { EventOf } from '@/lib/audit/model/behaviour';
import type { Endpoint } from './syntax';

export type ProcessSighting = Omit<EventOf<'process'>, 'carried'>;
export type FileSighting = Omit<EventOf<'file'>, 'decoy'> & {
  /** It asked for a folder that was there already. */
  needless: boolean;
};
export type ConnectSighting = Endpoint & {
  type: 'connect';
  /** Set later, when the socket turns out to have been connected only to learn a route. */
  withdrawn?: boolean;
};

/** What the trace shows: whole, with the runtime's noise still in it. */
export type Sighting = ProcessSighting | FileSighting | ConnectSighting;
