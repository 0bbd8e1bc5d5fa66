export const STYLE = `
:root { --page: #f3f4f6; --paper: #fff; --tint: #f6f7f9; --ink: #17181c; --soft: #565a66; --line: #dcdee4;
  --accent: #4a4fd0; --good: #146c3c; --warn: #835600; --bad: #b91c2c; --note: #1a5fb0; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #0d0e11; --paper: #15161a; --tint: #1e2026; --ink: #ecedf0; --soft: #a0a4b0;
    --line: #30333b; --accent: #9ba1ff; --good: #62d094; --warn: #e9c05a; --bad: #ff8d96; --note: #82b9f7; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 Inter, system-ui, sans-serif; }
main { max-width: 54rem; margin: 1.5rem auto; padding: 3rem; background: var(--paper); border: 1px solid var(--line);
  border-radius: 8px; overflow-wrap: anywhere; }
nav { display: flex; flex-wrap: wrap; gap: .5rem; max-width: 54rem; margin: 1.5rem auto 0; }
nav a, nav button { padding: .35rem .8rem; border: 1px solid var(--line); border-radius: 6px; background: var(--paper);
  color: inherit; font: inherit; font-weight: 500; text-decoration: none; cursor: pointer; }
nav a:first-child { margin-right: auto; }
nav button { border-color: var(--accent); background: var(--accent); color: var(--paper); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
h1 { margin: .2rem 0 0; font-size: 1.9em; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 2.2em 0 .5em; padding-bottom: .3em; border-bottom: 2px solid var(--ink); font-size: 1.15em; }
h3 { margin: 0; font-size: 1em; }
p, ul { margin: .4em 0; } ul { padding-left: 1.2em; }
.kicker { color: var(--soft); font-size: .8em; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
.sample { margin: 0 0 1.2em; padding: .5em 1em; border: 2px dashed; color: var(--warn); font-weight: 600; }
.outcome { margin: 1.2em 0; padding: .7em 1em; border-left: 4px solid; background: var(--tint); }
.outcome strong { font-size: 1.25em; } .outcome p + p { color: var(--ink); }
.prose { white-space: pre-wrap; }
dl { display: grid; grid-template-columns: 10em 1fr; gap: .3em 1em; margin: .6em 0; }
dt { color: var(--soft); } dd { margin: 0; min-width: 0; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .45em .9em .45em 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--soft); font-size: .85em; font-weight: 600; }
th:first-child { width: 14.5em; } .wide th:first-child { width: 36%; }
td p { margin: 0; }
article { padding: .7em 0; border-bottom: 1px solid var(--line); }
code, pre { font: .88em/1.5 ui-monospace, monospace; font-variant-ligatures: none; }
pre { margin: .3em 0 .6em; padding: .5em .8em; border-radius: 6px; background: var(--tint); white-space: pre-wrap; }
.soft { color: var(--soft); font-size: .9em; } code.soft, .soft code { font-size: .85em; }
.badge { padding: .05em .6em; border: 1px solid; border-radius: 99px; color: var(--soft); font-size: .8em;
  font-weight: 600; white-space: nowrap; }
.approved, .met, .pass, .accepted, .allowed { color: var(--good); }
.rejected, .not-met, .fail, .error, .critical, .high, .declined { color: var(--bad); }
.missing, .stale, .skipped, .medium, .pending { color: var(--warn); }
.met-by-exception, .low { color: var(--note); }
mark, ins, del { border-radius: 3px; color: inherit; }
mark { background: #f5b30055; } ins { background: #12b76a38; } del { background: #f0443838; }
.unseen { padding: 0 .25em; border: 1px dashed; border-radius: 4px; color: var(--bad); font-size: .85em; }
@media screen and (max-width: 56rem) {
  main { margin-bottom: 0; padding: 1.25rem 1rem; border-width: 1px 0 0; border-radius: 0; }
  nav { margin: 1rem 1rem 0; }
}
@media screen and (max-width: 36rem) {
  dl { grid-template-columns: 7em 1fr; }
  tr { display: grid; gap: .2em; padding: .5em 0; border-bottom: 1px solid var(--line); }
  td { padding: 0; border: 0; } thead { display: none; }
}
@page { margin: 16mm 16mm 18mm;
  @bottom-right { content: 'Page ' counter(page) ' of ' counter(pages); color: #565a66; font: 8pt system-ui, sans-serif; } }
@media print {
  body { background: none; font-size: 9.5pt; print-color-adjust: exact; }
  main { max-width: none; margin: 0; padding: 0; border: 0; }
  nav { display: none; }
  h2, h3, h2 + p { break-after: avoid; } tr, article, .outcome, footer { break-inside: avoid; }
}
`;
