// A made-up TypeScript server of a given size, as its repository holds it and as it is published.
import { transformSync } from 'esbuild';

type Files = Record<string, string>;

const NOUNS = 'invoice ticket report branch customer shipment article session metric folder comment'.split(' ');
const VERBS = 'list find update archive export compare summarise'.split(' ');
const TOOLS_PER_MODULE = 12;
/** The part of the package that is one minified bundle. The rest is compiled modules with their source maps. */
const BUNDLE_SHARE = 0.4;

function toolSource(id: number): string {
  const [noun, verb] = [NOUNS[id % NOUNS.length], VERBS[id % VERBS.length]];
  const fetching = [
    `await (await fetch(\`https://api.example.test/${noun}/${id}?q=\${encodeURIComponent(query)}\`)).json()`,
    `JSON.parse(await readFile(join('data', '${noun}-${id}.json'), 'utf8'))`,
    `JSON.parse(execFileSync('report', ['--kind', '${noun}', '--page', '${id}']).toString())`,
    // One in twenty starts a program, which keeps the largest package under the 1,000 that an inventory lists.
  ][id % 20 === 0 ? 2 : id % 2];
  return `
async function load${id}(query: string, limit: number): Promise<Row[]> {
  const rows: Row[] = ${fetching};
  const wanted = rows.filter((row) => row.title.toLowerCase().includes(query.toLowerCase()) && row.rank > ${id % 17});
  if (wanted.length === 0) throw new Error(\`No ${noun} in group ${id} matches \${query}.\`);
  return wanted.sort((a, b) => b.rank - a.rank).slice(0, Math.min(limit, ${20 + (id % 80)}));
}

export function register${id}(server: Server): void {
  const inputSchema = { type: 'object', properties: { query: { type: 'string' }, limit: { type: 'number' } } };
  const description = 'Use it to ${verb} each ${noun} of group ${id}, best first.';
  server.registerTool('${verb}_${noun}_${id}', { description, inputSchema }, async ({ query, limit }) => {
    const lines = (await load${id}(String(query).trim(), limit ?? 10)).map((row) => \`\${row.rank}. \${row.title}\`);
    return { content: [{ type: 'text', text: lines.join('\\n') }] };
  });
}
`;
}

const HEADER = `import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Row, Server } from '../types.js';
`;

export function generatedPackage(bytes: number): { source: Files; published: Files } {
  const [source, published]: [Files, Files] = [{}, {}];
  const bundled: string[] = [];
  let [size, minifiedSize] = [0, 0];
  for (let index = 0; size < bytes; index++) {
    const tools = Array.from({ length: TOOLS_PER_MODULE }, (_, at) => toolSource(index * TOOLS_PER_MODULE + at)).join(
      '',
    );
    source[`src/tools/group-${index}.ts`] = HEADER + tools;
    if (size < bytes * BUNDLE_SHARE) {
      minifiedSize ||= transformSync(tools, { loader: 'ts', minify: true, format: 'esm' }).code.length;
      bundled.push(tools);
      size += minifiedSize;
    } else {
      const { code, map } = transformSync(HEADER + tools, { loader: 'ts', sourcemap: true, sourcesContent: false });
      published[`dist/tools/group-${index}.js`] = code;
      published[`dist/tools/group-${index}.js.map`] = map;
      size += code.length + map.length;
    }
  }
  const bundle = transformSync(HEADER + bundled.join(''), { loader: 'ts', minify: true, format: 'esm' }).code;
  published['dist/server.js'] = `#!/usr/bin/env node\n${bundle}`;
  return { source, published };
}
