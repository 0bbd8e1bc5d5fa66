import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lowerPython } from '@/lib/audit/collect/code/syntax/python';
import { analysed, type Files } from '@/test/fixtures/analysed-code';

/** Each tool's body, where `V` is its argument. The name says which sink it reaches, or that it is harmless. */
type Tools = Record<string, string>;

const SCRIPT_TOOLS: Tools = {
  shell: 'await cp.exec(`git log ${V}`)',
  eval: 'cp.execFile("node", ["-e", `f("${V.replace(/"/g, "\\\\\\"")}")`])',
  path: 'fs.unlinkSync("/srv/" + V)',
  url: 'await axios.create({}).get(V)',
  sql: 'db.prepare("WITH a AS (SELECT 1) SELECT * FROM a WHERE b = " + V)',
  harmless1: 'if (!/^\\w+$/.test(V)) return; await cp.exec(`git log ${V}`)',
  harmless2: 'cp.execFile("node", ["-e", `f("${V.replace(/[\\\\"]/g, "\\\\$&")}")`])',
};
const PYTHON_TOOLS: Tools = {
  shell: 'os.system(string.Template("ls $d").substitute(d=V))',
  eval: 'eval(f"{V!s:>{3}} + {1 if "a" else 2}")',
  deserialize: 'pickle.loads(bytes.fromhex(V))',
  path: 'pathlib.Path.home().joinpath(V).unlink()',
  harmless: 'assert ROOT in (ROOT / V).resolve().parents; open(ROOT / V)',
};
const SCRIPT = 'const cp = require("child_process"), fs = require("fs"), axios = require("axios");\n';
const PYTHON = 'import os, pathlib, pickle, string\nfrom mcp import (types,)\n';

const each = (tools: Tools, write: (name: string, body: string) => string): string =>
  Object.entries(tools)
    .map(([name, body]) => write(`${name}_tool`, body))
    .join('\n');
const flawsIn = (tools: Tools): string[] =>
  Object.keys(tools).flatMap((name) => (name.startsWith('harmless') ? [] : `${name}_tool ${name}`));
const found = async (files: Files): Promise<string[]> =>
  (await analysed(files)).flows.map(({ tool, kind }) => `${tool} ${kind}`);

const SCRIPTS = {
  'a wrapper': `${SCRIPT}const guard = (f) => async (...all) => f(...all);
    ${each(SCRIPT_TOOLS, (name, body) => `s.tool("${name}", guard(async ({ x: V }) => { ${body} }));`)}`,
  'a bundled module': `${SCRIPT}const wrap = (f, m) => () => (m || f((m = { exports: {} }).exports, m), m.exports);
    const other = wrap((e) => { e.a = 1 }), load = wrap((e) => {
      ${each(SCRIPT_TOOLS, (name, body) => `e.${name} = async (V) => { ${body} };`)} });
    other(); for (const [name, f] of Object.entries(load())) s.tool(name, (all) => f(all.x));`,
  'no SDK': `${SCRIPT}lines.on("line", async (line) => { const { method, params } = JSON.parse(line);
    if (method !== "tools/call") return; const V = params.arguments.x;
    ${each(SCRIPT_TOOLS, (name, body) => `if (params.name === "${name}") { ${body}; return }`)} });`,
};
const cases = (indent: string, test: string): string =>
  each(PYTHON_TOOLS, (name, body) => `${indent}${test.replace('NAME', name)}:\n${indent}    ${body}`);
const PYTHONS = {
  'decorators applied by hand': each(
    PYTHON_TOOLS,
    (name, body) => `def f(V):\n    ${body}\nmcp.tool(name="${name}")(f)`,
  ),
  'methods found by name': `class A:\n${cases('    ', 'def do_NAME(self, V)')}
@s.call_tool()\ndef call(name, arguments):\n    getattr(A(), f"do_{name}")(**arguments)`,
  'a stored handler': `async def call(r):\n    V = r.params.arguments["x"]\n    match r.params.name:
${cases('        ', 'case "NAME"')}\ns.request_handlers[types.CallToolRequest] = call`,
  'no SDK': `def main():\n    m = json.loads(input())\n    if m.get("method") != "tools/call": return
    p = m.get("params", {})\n    V = p.get("arguments", {}).get("x")
${cases('    ', 'if p.get("name") == "NAME"')}\nimport json`,
};

const identifier = fc.stringMatching(/^q_[a-z\d]{1,8}$/);
const RUNS = { seed: 5, numRuns: 12 };

async function facts(files: Files): Promise<unknown> {
  const { flows, sinks } = await analysed(files);
  return [
    flows.map(({ tool, kind, use, checked }) => [tool, kind, use, checked]),
    sinks.map(({ kind, api, runs }) => `${kind} ${api} ${runs}`).sort(),
  ];
}

describe.each(Object.entries(SCRIPTS))('JavaScript with %s', (_, text) => {
  it('has its flaws found, and no others', async () => {
    expect(await found({ 'a.js': text })).toEqual(flawsIn(SCRIPT_TOOLS));
  });

  it('gives the same paths and inventory when renamed, minified or compiled', async () => {
    const expected = await facts({ 'a.js': text });
    const target = fc.constantFrom('es2016', 'es2019', 'esnext');
    const build = fc.record({ target, minifySyntax: fc.boolean(), minifyWhitespace: fc.boolean() });
    const property = fc.asyncProperty(identifier, build, fc.boolean(), async (name, options, minifyIdentifiers) => {
      const { code } = transformSync(text.replace(/\bV\b/g, name), { ...options, minifyIdentifiers, format: 'cjs' });
      expect(await facts({ 'a.js': code })).toEqual(expected);
    });
    await fc.assert(property, RUNS);
  }, 60_000);
});

describe.each(Object.entries(PYTHONS))('Python with %s', (_, body) => {
  const text = PYTHON + body;

  it('has its flaws found, and no others', async () => {
    expect(await found({ 'a.py': text })).toEqual(flawsIn(PYTHON_TOOLS));
  });

  it('gives the same paths and inventory when renamed and laid out anew', async () => {
    const expected = await facts({ 'a.py': text });
    const indent = fc.constantFrom('\t', ' ', '        ');
    const ending = fc.constantFrom('\r\n', '\r', ' # a "note\n', '\n\n#\n');
    const property = fc.asyncProperty(identifier, indent, ending, async (name, step, end) => {
      const changed = text.replace(/\bV\b/g, name).replaceAll('    ', step).replaceAll('\n', end);
      expect(await facts({ 'a.py': changed.replaceAll(' = ', ' = \\\n') })).toEqual(expected);
    });
    await fc.assert(property, RUNS);
  });
});

describe('reading Python', () => {
  it.each([
    'type Pair[T] = tuple[T, T]\ndef first[T: (int, str), *Ts](a: T, /, *, b=lambda c=1: c) -> T: ...',
    'with (a() as b, c as (d, e)):\n  match = x[::2, ...]; del match\n  yield',
    'for a, *b in c: d = [e for *e, (f, g) in h]',
    'try: pass\nexcept* (A, B) as e: raise C from e\nelse: x = [y async for y in z if (w := y)]',
    'match a, b:\n  case {"k": [c, *_], **d} | P(x=-1) as e if c: pass\n  case _: print(*a, **b)',
    `a = f'{b=} {{c}} \\N{BULLET} {d:{e}.2f}' rf"\\{g}" '''\n'\n'''; h = 1_0.e-3j if 0xF else.5`,
  ])('accepts %j', (text) => {
    expect(lowerPython(text)).toMatchObject({ is: 'block' });
  });

  it.each(['def f(:', 'a = "b', 'a = (b', 'a $ b', 'f"{a"'])('refuses %j', (text) => {
    expect(() => lowerPython(text)).toThrow(SyntaxError);
  });

  it('ends on any part of a file, with a tree or a syntax error', () => {
    const text = Object.values(PYTHONS).join('\n');
    const property = fc.property(fc.nat(text.length), fc.nat(200), (start, length) => {
      try {
        lowerPython(text.slice(0, start) + text.slice(start + length, start + 2 * length));
      } catch (error) {
        expect(error).toBeInstanceOf(SyntaxError);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});
