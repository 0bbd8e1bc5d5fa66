import { sha256 } from '@/lib/platform/hash';
import type { SampleName } from './fleet';

export const SAMPLE_HOST = '127.0.0.1';
export const KEY_HEADER = 'Authorization';

export function sampleUrl(port: number, name: SampleName): string {
  return `http://${SAMPLE_HOST}:${port}/${name}/mcp`;
}

const bearer = (seed: string): string => `Bearer sample_${sha256(seed).slice(-32)}`;

/** The keys guard nothing but sample text, so they are derived and not kept. */
export function auditKey(name: SampleName, rotations: number): string {
  return bearer(`${name} audits ${rotations}`);
}

export function gatewayKey(name: SampleName): string {
  return bearer(`${name} gateway`);
}
