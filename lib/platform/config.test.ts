import { beforeEach, expect, test, vi } from 'vitest';
import { checkSettings, config, SETTING_NAMES } from './config';

beforeEach(() => {
  for (const name of SETTING_NAMES) vi.stubEnv(name, '');
  vi.stubEnv('DATABASE_URL', 'postgresql://127.0.0.1/gatehouse');
  vi.stubEnv('GATEHOUSE_DATA_DIR', '/srv/gatehouse');
});

test('empty variables take their defaults', () => {
  expect(config()).toEqual({
    databaseUrl: 'postgresql://127.0.0.1/gatehouse',
    redisUrl: null,
    dataDir: '/srv/gatehouse',
    publicUrl: 'http://127.0.0.1:3000',
  });
});

test('the public address follows the port unless it is given', () => {
  vi.stubEnv('PORT', '8080');
  expect(config().publicUrl).toBe('http://127.0.0.1:8080');
  vi.stubEnv('GATEHOUSE_URL', ' https://Gatehouse.example.test:443/ ');
  expect(config().publicUrl).toBe('https://gatehouse.example.test');
});

test.each([
  ['DATABASE_URL', 'mysql://user:hunter2@127.0.0.1/db'],
  ['DATABASE_URL', 'postgresql://user:hunter2/#@127.0.0.1/db'],
  ['REDIS_URL', 'http://:hunter2@127.0.0.1'],
  ['PORT', '70000'],
  ['GATEHOUSE_DATA_DIR', 'relative/folder'],
  ['GATEHOUSE_URL', 'https://example.test/portal'],
  ['GATEHOUSE_URL', 'example.test:3000'],
  ['GATEHOUSE_KEY', 'hunter2'],
  ['GATEHOUSE_LOG_LEVEL', 'loud'],
])('%s=%s is refused by name, without repeating it', (name, value) => {
  vi.stubEnv(name, value);
  for (const read of [config, () => checkSettings({ [name]: value })]) {
    expect(read).toThrow(`${name} must`);
    expect(read).not.toThrow(value);
  }
});

test('a missing database is an error only once the settings are needed', () => {
  vi.stubEnv('DATABASE_URL', '');
  expect(() => checkSettings(process.env)).not.toThrow();
  expect(config).toThrow('DATABASE_URL is not set');
});
