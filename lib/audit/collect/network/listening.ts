import { readFileSync } from 'node:fs';
import ipaddr from 'ipaddr.js';

export interface Listening {
  address: string;
  port: number;
}

const LISTEN_LINE = /^ *\d+: ([\dA-F]{8}|[\dA-F]{32}):([\dA-F]{4}) \S+ 0A /gm;

function readTable(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    // The process has ended, or the machine has no IPv6.
    return '';
  }
}

/** The TCP sockets that listen in a process's network, by port. */
export function listeningIn(pid: number): Listening[] {
  const tables = ['tcp', 'tcp6'].map((table) => readTable(`/proc/${pid}/net/${table}`)).join('\n');
  return [...tables.matchAll(LISTEN_LINE)]
    .map(([, address = '', port = '']) => ({
      address: ipaddr.process(ipaddr.fromByteArray([...Buffer.from(address, 'hex').swap32()]).toString()).toString(),
      port: Number.parseInt(port, 16),
    }))
    .sort((a, b) => a.port - b.port || a.address.localeCompare(b.address));
}
