import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import {
  bindMigrationAwareSqlAdapterFactory,
  ColumnTypeEnum,
  type SqlDriverAdapter,
} from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import pg from 'pg';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { startThrowawayCluster } from '@/cli/launcher/postgres/throwaway';
import { migrate } from '@/lib/platform/migrate';

const SCHEMA_PATH = join(CHECKOUT, 'prisma', 'schema.prisma');

// The engine reads PostgreSQL's catalogue, whose "char" and name columns the adapter does not know.
const CHAR = 18;
const TEXT_EQUIVALENTS: Record<number, number> = { [CHAR]: 25, 19: 25, 1002: 1009, 1003: 1009 };

/** Node 20 cannot import WebAssembly, so this does what the package's entry point would. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const bindingsPath = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const bindings = await import(bindingsPath);
  const code = readFileSync(join(dirname(bindingsPath), 'schema_engine_bg.wasm'));
  const { instance } = await WebAssembly.instantiate(code, { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}

/** The engine sends one query at a time, so the last result's columns are the ones to correct. */
async function catalogueAdapter(pool: pg.Pool): Promise<SqlDriverAdapter> {
  let isChar: boolean[] = [];
  const query = pool.query.bind(pool) as (...args: unknown[]) => Promise<pg.QueryResult>;
  Object.assign(pool, {
    async query(...args: unknown[]) {
      const result = await query(...args);
      const fields = result.fields ?? [];
      isChar = fields.map((field) => field.dataTypeID === CHAR);
      for (const field of fields) field.dataTypeID = TEXT_EQUIVALENTS[field.dataTypeID] ?? field.dataTypeID;
      return result;
    },
  });
  const adapter: SqlDriverAdapter = await new PrismaPg(pool).connect();
  const queryRaw = adapter.queryRaw.bind(adapter);
  adapter.queryRaw = async (request) => {
    const result = await queryRaw(request);
    const columnTypes = result.columnTypes.map((type, index) => (isChar[index] ? ColumnTypeEnum.Character : type));
    return { ...result, columnTypes };
  };
  return adapter;
}

async function differenceFrom(pool: pg.Pool): Promise<string | null> {
  const content = readFileSync(SCHEMA_PATH, 'utf8');
  const files = [{ path: SCHEMA_PATH, content }];
  const factory = Object.assign(new PrismaPg(pool), { connect: () => catalogueAdapter(pool) });
  const Engine = await loadEngine();
  const engine = await Engine.new(
    { datamodels: [[SCHEMA_PATH, content]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(factory),
  );
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: CHECKOUT },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : `${stdout?.trim()}\n`;
}

/** The SQL that takes a database made by the migrations to the schema, or null when they agree. */
export async function schemaDifference(): Promise<string | null> {
  const cluster = await startThrowawayCluster();
  const pool = new pg.Pool({ connectionString: cluster.url, max: 1 }).on('error', () => {});
  try {
    await migrate(cluster.url);
    return await differenceFrom(pool);
  } finally {
    await pool.end();
    await cluster.stop();
  }
}
