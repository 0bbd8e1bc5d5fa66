import { execFile } from 'node:child_process';
import { constants, openSync, readSync } from 'node:fs';
import { chown, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { startedByRoot, UNPRIVILEGED_ID } from '../../sandbox/spec';
import { makeStagingFolder } from '../../sandbox/staging';

export interface Channel {
  path: string;
  /** Hands over, now, all that had been written when it was called. */
  flush(): void;
  close(): Promise<void>;
}

/** A pipe holds 64 KB, or 1 MB where pages are large. */
const PIPE_BYTES = 1 << 20;

/**
 * A named pipe outside the sandbox's view. strace opens it close-on-exec, so the server inherits nothing, and waits
 * when it is full, so nothing piles up or is lost.
 */
export async function openChannel(receive: (chunk: string) => void): Promise<Channel> {
  const folder = await makeStagingFolder();
  const file = path.join(folder, 'trace');
  let removal: Promise<void> | undefined;
  const remove = (): Promise<void> => (removal ??= rm(folder, { recursive: true, force: true }).catch(() => undefined));
  let descriptor: number;
  try {
    await promisify(execFile)('mkfifo', ['-m', '600', file]);
    if (startedByRoot()) await chown(file, UNPRIVILEGED_ID, UNPRIVILEGED_ID);
    descriptor = openSync(file, constants.O_RDWR | constants.O_NONBLOCK);
  } catch (error) {
    await remove();
    throw error;
  }
  const deliver = (bytes: Buffer): void => {
    // strace has it open, so it needs no name any more.
    void remove();
    receive(bytes.toString('latin1'));
  };
  const socket = new Socket({ fd: descriptor, readable: true, writable: false }).on('data', deliver);
  const buffer = Buffer.allocUnsafe(PIPE_BYTES);
  return {
    path: file,
    flush() {
      if (socket.destroyed) return;
      try {
        deliver(buffer.subarray(0, readSync(descriptor, buffer)));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      }
    },
    close() {
      socket.destroy();
      return remove();
    },
  };
}
