const LEVELS: unknown[] = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

export const isLogLevel = (level: unknown): level is string => LEVELS.includes(level);

export const reaches = (level: unknown, least: string): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(least);
