import { DEPTHS } from '@/lib/audit/model/behaviour';
import type { Change } from '@/lib/audit/model/change';
import type { FindingEvidence } from '@/lib/audit/model/rule';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { gridOf } from '../matrix-grid';
import type { Report, ReportedFinding, ServerReport } from '../report';
import {
  behaviourOf,
  factsOf,
  gapsOf,
  inReadingOrder,
  notesOn,
  summaryOf,
  unknownsOf,
  VERDICT_WORDS,
  verdictOf,
} from '../summary';
import { wordDiff } from '../word-diff';
import { Markup, markup } from './markup';
import { STYLE } from './style';

const MAX_DESCRIPTION = 4000;

export function badge(kind: string, text = kind): Markup {
  return markup`<span class="badge ${kind}">${text}</span>`;
}

function table(title: string, headings: string[], rows: (Markup | string)[][]): Markup {
  const body = rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<details><summary>${title}</summary><table>
<tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr>
${body}</table></details>`;
}

export function changeView(change: Change): Markup {
  const words = wordDiff(change).map(({ text, side }) => {
    if (side === 'both') return text;
    return side === 'before' ? markup`<del>${text}</del>` : markup`<ins>${text}</ins>`;
  });
  return markup`<p>${badge(change.severity)} ${change.summary}</p><pre>${words}</pre>\n`;
}

export function evidenceView({ spans = [], changes = [], code = [], facts = {} }: FindingEvidence): Markup {
  const marked = spans.map(
    ({ pointer, text, start, end, revealed }) => markup`<code class="soft">${pointer}</code>
<pre>${text.slice(0, start)}<mark>${text.slice(start, end)}</mark>${text.slice(end)}</pre>
${revealed && markup`<p>Reads as: <code>${revealed}</code></p>`}`,
  );
  const listed = Object.entries(facts).map(([name, value]) => markup`<p class="soft">${name}: ${value}</p>`);
  const places = code.map(
    ({ file, line, text, note }) => markup`<p><code class="soft">${file}:${line}</code> ${note}</p>
${text && markup`<pre>${text}</pre>`}`,
  );
  return markup`${marked}${changes.map(changeView)}${places}${listed}`;
}

function findingView(finding: ReportedFinding, server: ServerReport): Markup {
  const { severity, message, rule, confidence, cwe, owasp, evidence, remedy } = finding;
  return markup`<article><h3>${badge(severity)} ${message}</h3>
<p class="soft">${[rule, `confidence: ${confidence}`, ...cwe, ...owasp].join(' · ')}</p>
${evidenceView(evidence)}
${notesOn(finding, server).map((note) => markup`<p>${note}</p>`)}
<p><strong>Fix:</strong> ${remedy}</p></article>\n`;
}

function matrixView(server: ServerReport): Markup | null {
  const grid = gridOf(server);
  if (!grid) return null;
  const rows = grid.rows.map(({ identity, token, cells }) => [
    identity,
    token,
    ...cells.map(({ tone, text }) => badge(tone, text)),
  ]);
  return markup`<div class="grid">${table('Access matrix', ['Identity', 'Token', ...grid.columns], rows)}</div>
${grid.notes.map((note) => markup`<p class="soft">${note}</p>`)}`;
}

function serverView(server: ServerReport): Markup {
  const { name, target, status, snapshot, checks, findings } = server;
  const checkRows = checks.map(({ rule, outcome, reason }) => [rule, badge(outcome), reason ?? '']);
  const toolRows = toolsOf(snapshot ?? { tools: [] }).map((tool) => [
    markup`<code>${tool.name}</code> ${tool.readOnly && badge('info', 'read-only')}`,
    shorten(tool.description, MAX_DESCRIPTION),
  ]);
  const depthRows = (server.behaviour?.tools ?? []).map(({ tool, depth, probes, reason }) => [
    markup`<code>${tool}</code>`,
    DEPTHS[depth],
    String(probes),
    reason ?? '',
  ]);
  return markup`<section><h2>${name} ${status === 'incomplete' && badge(status)}</h2>
<p class="soft">${[target, ...factsOf(server)].join(' · ')}</p>
${snapshot && markup`<code class="soft">${snapshot.digest}</code>`}
${behaviourOf(server).map((line) => markup`<p class="soft">${line}</p>`)}
${gapsOf(server).map((gap) => markup`<p class="incomplete">Not fully checked:</p><pre>${gap}</pre>`)}
${unknownsOf(server).map(({ label, text }) => markup`<p class="incomplete">${label}: ${text}</p>`)}
${findings.length === 0 && status === 'complete' && markup`<p class="passed">No findings.</p>`}
${inReadingOrder(server).map((finding) => findingView(finding, server))}
${matrixView(server)}
${table(counted(checks.length, 'check'), ['Rule', 'Outcome', 'Reason'], checkRows)}
${toolRows.length > 0 && table(counted(toolRows.length, 'tool'), ['Tool', 'Description'], toolRows)}
${depthRows.length > 0 && table('How deep the runtime test got', ['Tool', 'Depth', 'Probes', 'Reason'], depthRows)}
</section>\n`;
}

/** One file with no script, which loads nothing. */
export function renderHtml(report: Report): string {
  const verdict = verdictOf(report);
  const problems = report.problems.map(({ entry, message }) => markup`<li><code>${entry}</code>: ${message}</li>`);
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Gatehouse audit: ${verdict}</title><style>${new Markup(STYLE)}</style></head>
<body><main><h1>Gatehouse audit ${badge(verdict, VERDICT_WORDS[verdict])}</h1>
<p>${summaryOf(report)}</p>
${problems.length > 0 && markup`<section><h2>Problems with the input</h2><ul>${problems}</ul></section>`}
${report.servers.map(serverView)}
<p class="soft">Gatehouse ${report.gatehouseVersion}</p></main></body></html>
`.source;
}
