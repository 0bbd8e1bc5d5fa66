import { Markup, markup } from '@/lib/audit/report/html/markup';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { printable } from '@/lib/audit/text/invisible';
import type { Admits } from '@/lib/gateway/callers/audience';
import type { Contents, PackDecision } from '../contents';
import { headlineOf, SAMPLE_NOTICE } from '../headline';
import { facts, inWords, moment, section, soft, type Cell } from './parts';
import { SECTIONS } from './sections';
import { STYLE } from './style';

/** Shown in the portal, the report is under the portal's policy, and has buttons. */
export interface InPortal {
  nonce: string;
}

const LOADS_NOTHING = markup`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;

function toolbar({ server, decision }: Contents, { nonce }: InPortal): Markup {
  return markup`<nav aria-label="Report"><a href="/servers/${server.id}/history">← History</a>
<a href="/api/v1/signing-key">Public key</a><a href="/api/v1/decisions/${decision.id}/pack">Signed archive</a>
<button type="button" id="print">Print</button></nav>
<script nonce="${nonce}">document.getElementById('print').addEventListener('click', () => window.print())</script>`;
}

function admitted({ everyone, groups, people, workloads }: Admits): string {
  if (everyone) return 'everyone with a token';
  const named = people.length + workloads.length;
  return ['the owner', ...groups.map((group) => `the group ${group}`), named > 0 && counted(named, 'named caller')]
    .filter(Boolean)
    .join(', ');
}

function outcomeView(decision: PackDecision): Markup {
  const { outcome, decidedBy, decidedAt, note, terms } = decision;
  const by = decidedBy.length > 0 && `by ${decidedBy.map(({ name }) => name).join(' and ')} `;
  return markup`<div class="outcome ${outcome}"><p><strong>${headlineOf(decision)}</strong></p>
<p>Decided ${by}on ${moment(decidedAt)}.
${terms?.provisional && 'The approval is provisional: the server was in use already, and its table did not have to be met.'}
${terms?.teamOfOne && 'Team-of-one mode waived an independent or a second approver.'}</p>
${note && markup`<p class="prose">“${note}”</p>`}</div>`;
}

function summaryView({ server, revision, snapshot, decision: { request, terms } }: Contents): Markup {
  const toolCount = snapshot?.catalogue.tools.length ?? 0;
  return facts({
    [`Revision ${revision.number}`]: markup`<code>${shorten(revision.target, 500)}</code>`,
    Owner: server.owner?.name ?? 'None',
    Publisher: server.publisher,
    'Risk tier': server.riskTier ? inWords(server.riskTier) : 'Not set',
    Requested: request && markup`By ${request.by} on ${moment(request.at)}${soft(request.note)}`,
    'Valid until': terms && moment(terms.expiresAt),
    Audience: terms && markup`${terms.audience}${soft(`The gateway lets in ${admitted(terms.admits)}.`)}`,
    'Allowed tools': terms && `${terms.allowedTools.length} of ${toolCount}`,
  });
}

function caveatsView({ caveats }: Contents): Cell {
  return (
    caveats.length > 0 &&
    section('Limits of this record', markup`<ul>${caveats.map(({ text }) => markup`<li>${text}</li>`)}</ul>`)
  );
}

function footerView({ decision, exported, caveats }: Contents): Markup {
  return markup`<footer>${section(
    'About this report',
    markup`<p>It shows things as they stood at the decision${caveats.length > 0 && ', within the limits above'}, and does not say whether that decision still holds. A printed copy proves nothing by itself. Check the signed archive against the installation’s public key:</p>
<pre>gatehouse verify ARCHIVE.zip --public-key signing-key.pub</pre>`,
    soft(`Decision ${decision.id}. Exported by ${exported.by} on ${moment(exported.at)}.`),
  )}</footer>`;
}

/** Without `portal`, one file with no script, which loads nothing. */
export function renderReport(contents: Contents, portal?: InPortal): string {
  const { server, decision, sampleData } = contents;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${!portal && LOADS_NOTHING}
<title>${sampleData && 'Sample: '}${printable(server.name)}: ${headlineOf(decision)}, ${decision.decidedAt.slice(0, 10)}</title>
<style${portal && markup` nonce="${portal.nonce}"`}>${new Markup(STYLE)}</style></head>
<body>${portal && toolbar(contents, portal)}<main>
${sampleData && markup`<p class="sample">${SAMPLE_NOTICE}</p>`}
<p class="kicker">Gatehouse decision report</p><h1>${server.name}</h1>
${outcomeView(decision)}
${summaryView(contents)}
${caveatsView(contents)}
${SECTIONS.map((view) => view(contents))}
${footerView(contents)}
</main></body></html>
`.source;
}
