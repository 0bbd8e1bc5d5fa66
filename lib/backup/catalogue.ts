// What a database holds is asked of PostgreSQL, so that a later migration's tables need no code here.
import { escapeIdentifier, type Client } from 'pg';
import type { Manifest, Table } from './schemas';

const IN_SCHEMA = '(SELECT oid FROM pg_namespace WHERE nspname = current_schema())';

/** Leaves out what belongs to an extension, or is a hidden part of another object. */
const standsAlone = (oid: string): string =>
  `NOT EXISTS (SELECT FROM pg_depend d WHERE d.objid = ${oid} AND d.deptype IN ('e', 'i') AND d.refobjid <> ${oid})`;

/** Both ends then write and read values alike, whatever the server's or the role's settings, and for as long as it takes. */
export async function prepareSession(client: Client): Promise<void> {
  await client.query(`SET client_encoding = 'UTF8'; SET DateStyle = ISO; SET IntervalStyle = postgres;
    SET extra_float_digits = 3; SET bytea_output = hex; SET row_security = off; SET statement_timeout = 0;
    SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0`);
}

export async function listTables(client: Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT c.relname AS name, array_agg(a.attname::text ORDER BY a.attnum) AS columns
     FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
     WHERE c.relnamespace = ${IN_SCHEMA} AND c.relkind IN ('r', 'p') AND NOT c.relispartition AND ${standsAlone('c.oid')}
       AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
     GROUP BY 1 ORDER BY 1`,
  );
  return rows;
}

export const nameList = (names: string[]): string => names.map(escapeIdentifier).join(', ');

export async function listSequences(client: Client): Promise<Manifest['sequences']> {
  const { rows } = await client.query<{ name: string }>(
    'SELECT sequencename AS name FROM pg_sequences WHERE schemaname = current_schema() ORDER BY 1',
  );
  const sequences: Manifest['sequences'] = [];
  for (const { name } of rows) {
    const state = await client.query(`SELECT last_value::text AS value, is_called AS used FROM ${nameList([name])}`);
    sequences.push({ name, ...state.rows[0] });
  }
  return sequences;
}

/**
 * Statements that set foreign keys and triggers aside and bring them back, which needs only ownership of the tables.
 * No order of loading satisfies keys that form a cycle, and adding one again checks every row.
 */
export async function listGuards(client: Client): Promise<{ off: string; on: string }[]> {
  const { rows } = await client.query(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS off,
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS on
     FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND connamespace = ${IN_SCHEMA}
     UNION ALL
     SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
       format('ALTER TABLE %s ENABLE %s TRIGGER %I', tgrelid::regclass,
         CASE tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, tgname)
     FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
     WHERE NOT tgisinternal AND tgenabled <> 'D' AND c.relnamespace = ${IN_SCHEMA}`,
  );
  return rows;
}

/** Drops object by object, since the schema itself may belong to another role. */
export async function emptySchema(client: Client): Promise<void> {
  const { rows } = await client.query<{ kind: string; name: string }>(
    `SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE' WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'TABLE' END
       AS kind, c.oid::regclass::text AS name
     FROM pg_class c WHERE relnamespace = ${IN_SCHEMA} AND relkind IN ('r', 'p', 'S', 'v', 'm') AND ${standsAlone('c.oid')}
     UNION ALL
     SELECT 'ROUTINE', p.oid::regprocedure::text FROM pg_proc p
     WHERE pronamespace = ${IN_SCHEMA} AND pg_has_role(proowner, 'USAGE') AND ${standsAlone('p.oid')}
     UNION ALL
     SELECT 'TYPE', t.oid::regtype::text FROM pg_type t
     WHERE typnamespace = ${IN_SCHEMA} AND pg_has_role(typowner, 'USAGE') AND ${standsAlone('t.oid')}`,
  );
  await client.query(rows.map(({ kind, name }) => `DROP ${kind} IF EXISTS ${name} CASCADE`).join(';'));
}
