import ipaddr from 'ipaddr.js';
import { readProc } from '../sandbox/process-tree';
import { plainAddress } from './address-book';

export interface Listening {
  address: string;
  port: number;
}

const LISTEN_LINE = /^ *\d+: ([\dA-F]{8}|[\dA-F]{32}):([\dA-F]{4}) \S+ 0A /gm;

/** The TCP sockets that listen in a process's network, by port. */
export function listeningIn(pid: number): Listening[] {
  const tables = ['tcp', 'tcp6'].map((table) => readProc(`${pid}/net/${table}`)).join('\n');
  return [...tables.matchAll(LISTEN_LINE)]
    .map(([, address = '', port = '']) => ({
      address: plainAddress(ipaddr.fromByteArray([...Buffer.from(address, 'hex').swap32()]).toString()),
      port: Number.parseInt(port, 16),
    }))
    .sort((a, b) => a.port - b.port || a.address.localeCompare(b.address));
}
