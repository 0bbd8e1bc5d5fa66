import pino, { type Logger } from 'pino';
import { LOG_LEVELS } from './config';

/** One pino record as a line for a person. Control characters are escaped, since servers supply some of the text. */
export function readableLine(record: string): string {
  const { time, level, msg = '', err, pid: _pid, hostname: _hostname, ...fields } = JSON.parse(record);
  const details = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const headline = [new Date(time).toTimeString().slice(0, 8), level.toUpperCase(), msg, ...details].join(' ');
  const stack = err ? String(err.stack || JSON.stringify(err)).split('\n') : [];
  const escape = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return `${[headline, ...stack].map((line) => line.replace(/[\p{Cc}\p{Cf}]/gu, escape)).join('\n    ')}\n`;
}

export const log: Logger = pino(
  {
    level: LOG_LEVELS.find((level) => level === process.env.GATEHOUSE_LOG_LEVEL?.trim()) ?? 'info',
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // The pg driver hangs its whole client, connection settings included, on some errors.
    redact: { paths: ['err.client'], remove: true },
  },
  { write: (record) => process.stderr.write(process.stderr.isTTY ? readableLine(record) : record) },
);
