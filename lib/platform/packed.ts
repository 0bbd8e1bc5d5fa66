import { gunzipSync, gzipSync } from 'node:zlib';

/** Bytes, because jsonb would reorder keys and refuse some of what servers send. */
export function pack(value: unknown): Uint8Array<ArrayBuffer> {
  return new Uint8Array(gzipSync(JSON.stringify(value)));
}

export function unpack<Value>(bytes: Uint8Array): Value {
  return JSON.parse(gunzipSync(bytes).toString());
}
