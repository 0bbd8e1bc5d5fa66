export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1a2029; --soft: #566070; --line: #dde1e7;
  --critical: #9d174d; --high: #b42318; --medium: #8a5300; --low: #175cd3; --good: #067647; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1217; --card: #181c23; --ink: #e7eaee; --soft: #a0a9b6; --line: #2c333d;
    --critical: #f9a8d4; --high: #fda29b; --medium: #fec84b; --low: #84caff; --good: #75e0a7; }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, sans-serif; }
main { max-width: 60rem; margin: auto; padding: 2.5rem 1.25rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0; } h2 { font-size: 1.2rem; margin: 0; } h3 { font-size: 1rem; margin: 0; }
p { margin: .4rem 0; }
section { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 1.25rem; margin: 1.25rem 0; }
article, details { border-top: 1px solid var(--line); margin-top: 1rem; padding-top: 1rem; }
summary { cursor: pointer; font-weight: 600; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
pre { background: var(--page); border-radius: 6px; padding: .6rem .8rem; margin: .3rem 0 .7rem; white-space: pre-wrap; }
table { width: 100%; border-collapse: collapse; margin-top: .5rem; }
th, td { text-align: left; vertical-align: top; padding: .4rem .8rem .4rem 0; border-top: 1px solid var(--line); }
td:first-child { width: 30%; } td:last-child { white-space: pre-wrap; }
.grid { overflow-x: auto; overflow-wrap: normal; } .grid td:first-child { width: auto; }
.soft { color: var(--soft); font-size: .875rem; }
.badge { border: 1px solid; border-radius: 99px; padding: .05rem .55rem; font-size: .78rem; font-weight: 600;
  white-space: nowrap; vertical-align: middle; color: var(--soft); }
.critical { color: var(--critical); } .high, .failed, .fail, .error { color: var(--high); } .low { color: var(--low); }
.medium, .incomplete, .skipped { color: var(--medium); } .passed, .pass { color: var(--good); }
mark, ins, del { color: inherit; border-radius: 3px; }
mark { background: #f5b30055; } ins { background: #12b76a38; } del { background: #f0443838; }
.unseen { border: 1px dashed; border-radius: 4px; padding: 0 .25rem; color: var(--critical); font-size: .85em; }
`;
