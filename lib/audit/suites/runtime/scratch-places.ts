const SYSTEM = /^\/(?:tmp|var\/tmp|dev|proc|run)(?:\/|$)/;
const FOLDER =
  /\/(?:\.?(?:te?mp|logs?|npm|node-gyp)|_logs|__pycache__|[\w.-]{0,60}(?:[._-]cache|Cache)s?|_?(?:ca)?caches?)(?:\/|$)/;
const FILE = /\.(?:log(?:\.\d+)?|lock|pid|te?mp|pyc|sock)$|-(?:wal|shm|journal)$/;

/** Whether a path is a temporary, cache, lock or log file, which programs write as a matter of course. */
export function isScratch(path: string): boolean {
  return SYSTEM.test(path) || FOLDER.test(path) || FILE.test(path);
}
