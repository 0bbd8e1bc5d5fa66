import { existsSync } from 'node:fs';
import { programsOnPath } from '../paths';

/** What a private network is made with, and the Debian package of each. */
export const NETWORK_PROGRAMS: Record<string, string> = {
  unshare: 'util-linux',
  nsenter: 'util-linux',
  ip: 'iproute2',
};

/** The program's path, or its bare name if it is absent. An ordinary user's PATH often lacks the folder of `ip`. */
export function networkProgram(name: string): string {
  return programsOnPath(name)[0] ?? [`/usr/sbin/${name}`, `/sbin/${name}`].find((file) => existsSync(file)) ?? name;
}
