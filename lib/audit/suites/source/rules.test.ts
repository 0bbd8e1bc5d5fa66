import { describe, expect, it } from 'vitest';
import { analyseCode } from '@/lib/audit/collect/code/analyse-code';
import type { InspectContext } from '@/lib/audit/collect/inspect-context';
import { codeTraits } from '@/lib/audit/model/code';
import type { FindingDraft, Rule, RuleInput } from '@/lib/audit/model/rule';
import { analysed, contentsOf, type Files } from '@/test/fixtures/analysed-code';
import { sinksDrift } from '../drift/sinks/rule';
import { allInterfacesRule } from './all-interfaces/rule';
import { childProcessRule } from './child-process/rule';
import { corsRule } from './cors/rule';
import { coverageRule } from './coverage/rule';
import { deserializationRule } from './deserialization/rule';
import { dynamicImportRule } from './dynamic-import/rule';
import { evalRule } from './eval/rule';
import { filePathRule } from './file-path/rule';
import { outboundUrlRule } from './outbound-url/rule';
import { prototypeRule } from './prototype/rule';
import { shellRule } from './shell/rule';
import { sqlRule } from './sql/rule';

const RULES = [
  shellRule,
  childProcessRule,
  evalRule,
  dynamicImportRule,
  deserializationRule,
  filePathRule,
  outboundUrlRule,
  sqlRule,
  prototypeRule,
  corsRule,
  allInterfacesRule,
];

const check = async (rule: Rule, files: Files, more = {}) =>
  rule.check({ code: await analysed(files), ...more } as RuleInput) as FindingDraft[];

async function grades(files: Files): Promise<string> {
  const input = { code: await analysed(files) } as RuleInput;
  return RULES.flatMap((rule) =>
    (rule.check(input) as FindingDraft[]).map(({ severity }) => `${rule.id.slice(7)} ${severity}`),
  ).join();
}

const IMPORTS = `import { exec, execFile, spawn } from 'node:child_process'; import fs from 'fs/promises';
import path from 'path'; import { z } from 'zod'; import express from 'express'; import cors from 'cors';\n`;
const script = (body: string, schema = 'z.string()'): Files => ({
  'index.ts': `${IMPORTS}server.tool('show', { x: ${schema}, command: z.string() }, async ({ x, command }: Input) => {\n${body}\n});`,
});
const PYTHON = 'import os, re, shlex, subprocess, pickle, yaml, httpx, importlib\nfrom pathlib import Path\n';
const python = (body: string, type = 'str'): Files => ({
  'server.py': `${PYTHON}@mcp.tool()\nasync def show(x: ${type}, command: str):\n    ${body.replaceAll('\n', '\n    ')}\n`,
});

const CARETS = 'x.replace(/([%^"<>&|;])/g, "^$1")';

describe('sinks and guards', () => {
  it.each<[string, string, string?]>([
    ['exec(`git show "${x}"`)', 'shell high'],
    ['let line = "git log"; if (x) line += " " + x.trim(); exec(line)', 'shell high'],
    ['const words = ["git"]; words.push(x); await new Promise((done) => exec(words.join(" "), done))', 'shell high'],
    ['spawn("git", ["show", x], { shell: true })', 'shell high'],
    ['execFile("sh", ["-c", `ls ${x}`])', 'shell high'],
    ['exec(`ls ${JSON.stringify(x)}`)', 'shell high'],
    ['exec(`ls "${x.replace(/"/g, "")}"`)', 'shell high'],
    ['if (!/^[a-z]+/.test(x)) throw 1; exec(`ls ${x}`)', 'shell high'],
    ['if (!/^[a-z]+$/.test(x)) log(x); exec(`ls ${x}`)', 'shell high'],
    ['exec(command, { cwd: x })', 'shell low'],
    ['exec(`ls ${x}`)', '', 'z.number().optional()'],
    ['exec(`ls ${x}`)', '', 'z.enum(["a", "b"])'],
    ['exec(`ls ${x}`)', '', 'z.string().regex(/^\\w+$/)'],
    ['exec(`ls ${parseInt(x)}`)', ''],
    [`exec("ls '" + x.replace(/'/g, "'\\\\''") + "'")`, ''],
    ['if (!["a", "b"].includes(x)) return; exec(`ls ${x}`)', ''],
    ['function ok(v) { return /^[\\w.]+$/.test(v) } if (ok(x)) exec(`ls ${x}`)', ''],
    ['function must(v) { if (/[;&|$`]/.test(v)) throw 1 } must(x); exec(`ls ${x}`)', ''],
    ['exec({ a: "ls", b: "pwd" }[x])', ''],
    ['/a/.exec(`ls ${x}`)', ''],
    ['execFile("git", ["diff", x])', 'child-process medium'],
    ['execFile("git", ["diff", "--", x]); execFile("git", ["commit", "-m", x])', ''],
    ['if (x.startsWith("-")) throw 1; execFile("git", ["diff", x])', ''],
    ['execFile("git", ["diff", x])', '', 'z.string().regex(/^[a-z.]+(?:[-.a-z]*)$/)'],
    ['if (!/^[^-]/.test(x)) throw 1; execFile("git", ["diff", x])', ''],
    ['execFile("git", ["diff", x])', 'child-process medium', 'z.string().regex(/^[a-z]*[-.a-z]+$/)'],
    ['execFile("git", ["diff", x])', 'child-process medium', 'z.string().regex(/^(?:[a-z]+|-\\w)$/)'],
    ['if (!/^[a-z]*/.test(x)) throw 1; execFile("git", ["diff", x])', 'child-process low'],
    [
      `const words = ["diff", x];
      for (const word of words) { if (!word.startsWith("-")) continue; if (!isKnown(word)) throw 1 }
      execFile("git", words)`,
      'child-process low',
    ],
    [`spawn("cmd.exe", ["/c", "dir " + ${CARETS}])`, ''],
    [`spawn("sh", ["-c", "ls " + ${CARETS}])`, 'shell medium'],
    ['spawn("cmd.exe", ["/c", "dir " + x.replace(/[<>]/g, "^$&")])', 'shell high'],
    [
      `let file = "git", words = ["diff", x];
      if (onWindows) { file = "cmd.exe"; words = ["/c", "git diff " + ${CARETS}] }
      spawn(file, words)`,
      'child-process medium',
    ],
    ['new Function(`return ${x}`)()', 'eval high'],
    ['await import(`./plugins/${x}`)', 'dynamic-import medium'],
    ['fs.readFile(path.join(root, x))', 'file-path medium'],
    ['const p = path.resolve(root, x); if (!p.startsWith(root)) throw 1; fs.readFile(p)', 'file-path low'],
    ['const p = path.resolve(root, x); if (!p.startsWith(root + path.sep)) throw 1; fs.readFile(p)', ''],
    [
      `function look(v) { if (!path.resolve(root, v).startsWith(root)) return { isViolation: true }; return {} }
      if (look(x).isViolation) return; fs.readdir(path.join(root, x))`,
      'file-path low',
    ],
    [
      'function look(v) { return { isViolation: false } } if (look(x).isViolation) return; fs.readdir(path.join(root, x))',
      'file-path medium',
    ],
    ['fetch(`https://${x}/status`)', 'outbound-url medium'],
    ['fetch(`https://api.example.test/${x}`); fetch(`${base}/a?q=${x}`)', ''],
    ["db.query(`SELECT * FROM notes WHERE title = '${x}'`)", 'sql high'],
    ['db.query("SELECT * FROM notes WHERE title = $1", [x]); sql`SELECT * FROM a WHERE b = ${x}`', ''],
    ['let at = settings; for (const key of x.split(".")) at = at[key]; at[x] = 1', 'prototype medium'],
    ['const seen = {}; seen[x] = 1', ''],
    ['const app = express(); app.use(cors()); app.listen(80)', 'cors low,all-interfaces low'],
    ['const app = express(); app.use(cors({ origin: "https://example.test" })); app.listen(80, "127.0.0.1")', ''],
  ])('TypeScript: %s → %s', async (body, expected, schema) => {
    expect(await grades(script(body, schema))).toBe(expected);
  });

  it.each<[string, string, string?]>([
    ['subprocess.run(f"git show {x}", shell=True)', 'shell high'],
    ['os.system("ls %s" % x)', 'shell high'],
    ['os.system("ls {name}".format(name=x))', 'shell high'],
    ['words = ["ls"]\nwords.append(x)\nos.popen(" ".join(w for w in words))', 'shell high'],
    ['subprocess.run(command, shell=True)', 'shell low'],
    ['os.system(f"ls {shlex.quote(x)}")', ''],
    ['os.system(f"ls {x}")', '', 'int | None'],
    ['os.system(f"ls {x}")', '', 'Optional[Literal["a", "b"]]'],
    ['if x not in ("a", "b"):\n    raise ValueError(x)\nos.system(f"ls {x}")', ''],
    ['if not re.fullmatch(r"\\w+", x):\n    return\nos.system(f"ls {x}")', ''],
    ['subprocess.run(["git", "diff", x])', 'child-process medium'],
    ['return eval(x)', 'eval high'],
    ['importlib.import_module(x)', 'dynamic-import medium'],
    ['pickle.loads(x.encode())', 'deserialization high'],
    ['yaml.safe_load(x)\nyaml.load(x, Loader=yaml.SafeLoader)', ''],
    ['return (Path("notes") / x).read_text()', 'file-path medium'],
    ['p = (ROOT / x).resolve()\nif not p.is_relative_to(ROOT):\n    return\nopen(p)', ''],
    ['async with httpx.AsyncClient() as client:\n    await client.get(f"http://{x}/a")', 'outbound-url medium'],
    [`cursor.execute(f"SELECT * FROM notes WHERE title = '{x}'")`, 'sql high'],
    ['cursor.execute("SELECT * FROM notes WHERE title = ?", (x,))', ''],
    ['app.add_middleware(CORSMiddleware, allow_origins=["*"])\nmcp.run(host="0.0.0.0")', 'cors low,all-interfaces low'],
  ])('Python: %s → %s', async (body, expected, type) => {
    expect(await grades(python(body, type))).toBe(expected);
  });
});

const RUN = 'exec(`ls ${args.x}`)';
const LOW_LEVEL = `${IMPORTS}server.setRequestHandler(CallToolRequestSchema, async (request) => {
  const { name, arguments: args } = request.params;`;

it.each<[string, Files]>([
  ['a switch', { 'a.js': `${LOW_LEVEL} switch (name) { case 'a': break; case 'show': return ${RUN} } })` }],
  ['a table', { 'a.js': `${LOW_LEVEL} return table[name](args) }); const table = { show: (args) => ${RUN} }` }],
  [
    'a loop',
    { 'a.js': `${IMPORTS}for (const [n, f] of [['a', () => 1], ['show', (args) => ${RUN}]]) s.registerTool(n, {}, f)` },
  ],
  ['fastmcp', { 'a.js': `${IMPORTS}s.addTool({ name: 'show', parameters: z.object({}), execute: (args) => ${RUN} })` }],
  [
    'a class',
    { 'a.ts': `${IMPORTS}export class T extends Tool { name = 'show'; schema = {}; execute(args) { ${RUN} } }` },
  ],
  [
    'compiled CommonJS',
    {
      'a.js': `const b = require('./b'); s.tool('show', (a) => __awaiter(this, void 0, void 0, function* () { (0, b.ls)(a.x) }));
        function __awaiter() {}`,
      'b.js': `exports.ls = ls; const run = require('util').promisify(require('child_process').exec);
        function ls(d) { return run('ls '.concat(d)) }`,
    },
  ],
  [
    'Python’s call_tool',
    {
      'p/__init__.py': '',
      'p/disk.py': 'import os\nclass Disk:\n    def ls(self, where):\n        os.system("ls " + where)\n',
      'p/server.py':
        'from .disk import Disk\ndef serve():\n    @server.call_tool()\n    async def call(name, arguments):\n        match name:\n            case "a":\n                pass\n            case "show":\n                Disk().ls(where=arguments.get("x"))\n',
    },
  ],
  [
    'a source and its build',
    { 'dist/a.js': `${IMPORTS}s.tool("show",e=>exec("ls "+e.x))`, ...script('exec(`ls ${x}`)') },
  ],
  ['UTF-16 with CRLF', { 'a.js': Buffer.from(`\ufeff${IMPORTS}\r\ns.tool('show', (args) => ${RUN})`, 'utf16le') }],
])('names the tool and argument in %s', async (_, files) => {
  expect(await check(shellRule, files)).toMatchObject([
    { severity: 'high', tool: 'show', message: expect.stringContaining('"x"') },
  ]);
});

it('shows the path from argument to sink, from its own thread', async () => {
  const files = {
    'a.js': `import { ls } from './b.js';\ns.tool('show', ({ x }) =>\n  ls(x));`,
    'b.ts': `import { exec } from 'child_process';\nexport function ls(d: string) {\n  const line = 'ls ' + d;\n  exec(line);\n}`,
  };
  const code = await analyseCode({ artifact: {}, contents: async () => contentsOf(files) } as InspectContext);
  const [finding] = shellRule.check({ code } as RuleInput) as FindingDraft[];
  expect(finding?.evidence.code?.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'a.js:2',
    'a.js:3',
    'b.ts:3',
    'b.ts:4',
  ]);
}, 60_000);

it('says what it did not analyse, and does not pass what it could not parse', async () => {
  const files = { 'a.js': 'let = (', 'b.go': '', 'tests/a.ts': script('exec(`ls ${x}`)')['index.ts']! };
  expect(await check(shellRule, files)).toEqual({ findings: [], gap: expect.stringContaining('a.js') });
  const [handlers, left] = await check(coverageRule, files);
  expect(handlers?.subject).toBe('handlers');
  expect(Object.values(left!.evidence.facts!)).toEqual(['Nothing', 'b.go', 'a.js', 'tests/a.ts']);
});

it('does not pass a dangerous call when it recognised no handler', async () => {
  const files = { 'a.js': `${IMPORTS}export const run = (line) => exec(line);` };
  expect(await check(shellRule, files)).toMatchObject({ findings: [], awaitsSetup: true });
  expect(await check(sqlRule, files)).toEqual([]);
});

describe('drift.sinks', () => {
  const approved = 'const run = (line) => exec(line); run("git status"); spawn("node", ["chunk-A1B2C3D4.js"]);';
  it.each([
    ['\n\nconst q=e=>exec(e);spawn("node",["chunk-ZZ99YY88.js"]),q(`git status`)', []],
    [approved.replace('git status', 'git push'), ['high']],
    [`${approved} run("id")`, ['high']],
    [`${approved} run(command)`, ['high']],
    [`${approved} fs.readFile("a")`, ['low']],
  ])('%s → %j', async (body, expected) => {
    const approvedTraits = { code: codeTraits(await analysed(script(approved))) };
    expect((await check(sinksDrift, script(body), { approvedTraits })).map(({ severity }) => severity)).toEqual(
      expected,
    );
  });

  it('has other evidence when a command past the listed ones changes', async () => {
    const approvedTraits = { code: { sinks: [], paths: [] } };
    const listed = Array.from('abcdefghijklmnopqrst', (letter) => `exec("git ${letter}");\n`).join('');
    const evidenceWith = async (last: string) =>
      (await check(sinksDrift, script(`${listed}exec("${last}")`), { approvedTraits }))[0]!.evidence;
    expect(await evidenceWith('whoami')).not.toEqual(await evidenceWith('uptime'));
  });
});
