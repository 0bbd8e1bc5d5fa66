import { EXECUTING, type Exposure, type Flow, type Sink, type SinkKind } from '@/lib/audit/model/code';
import type { CodePlace } from '@/lib/audit/model/code-place';
import { shorten } from '@/lib/audit/text/shorten';
import { columnOf, lineOf, type Position } from '../syntax/tree';
import { checkedFor, safeFor, staysQuoted } from './guards';
import type { Run } from './run';
import type { Module } from './scope';
import { isTaint, optionsOf, piecesOf, shapeOf, type Taint, type Value } from './values';

const MAX_EACH = 1000;
const EXCERPT = 140;
const NAME_CHARS = 100;

interface SinkSite {
  kind: SinkKind;
  api: string;
  module: Module;
  at: Position;
}

/** How an argument is used, given the fixed text around it. Nothing if it can do no harm there. */
function useOf(kind: SinkKind, before: string, after: string): Flow['use'] | undefined {
  if (kind === 'url') return before === '' ? 'whole' : /^(\w+|…):\/\/([\w.-]*\.)?$/.test(before) ? 'built' : undefined;
  if (kind === 'option') return before === '' ? 'whole' : undefined;
  if (kind === 'shell')
    return /(^|[;&|\n])\s*$/.test(before.slice(-20)) && !/["']/.test(before.slice(-20)) ? 'whole' : 'built';
  return (before + after).trim() === '' ? 'whole' : 'built';
}

const rank = ({ checked, use }: Pick<Flow, 'checked' | 'use'>): number => (checked ? 0 : 2) + (use === 'built' ? 1 : 0);

/** What the walk has found. The same thing in a source file and in its build is kept once. */
export class Observations {
  readonly flows = new Map<string, Flow>();
  readonly exposures = new Map<string, Exposure>();
  overflowed = false;
  private readonly sites = new Map<string, SinkSite & { shapes: Set<string> }>();
  private readonly lines = new Map<Module, string[]>();

  list(run: Run, site: SinkSite, runs: Value): void {
    const executes = EXECUTING.includes(site.kind);
    const key = executes ? `${site.kind} ${site.module.path} ${site.at}` : `${site.kind} ${site.api}`;
    const { shapes } = this.sites.get(key) ?? { shapes: new Set<string>() };
    if (shapes.size === 0) this.sites.set(key, { ...site, shapes });
    if (!executes) return void shapes.add('');
    run.markTelling();
    for (const option of optionsOf(runs)) shapes.add(shapeOf(option).replace(/\s+/g, ' ').trim());
  }

  reach(run: Run, site: SinkSite, value: Value): void {
    if (!run.entry) return;
    for (const pieces of optionsOf(value).map(piecesOf)) {
      pieces.forEach((piece, index) => {
        if (!isTaint(piece) || piece.steps[0] !== run.entry?.step) return;
        const [before = '', after = ''] = [pieces.slice(0, index), pieces.slice(index + 1)].map((part) =>
          shapeOf({ is: 'text', pieces: part }),
        );
        const use = useOf(site.kind, before, after);
        if (site.kind === 'eval' && staysQuoted(piece.protection, before)) return;
        if (use) this.addFlow(run, site, piece, use);
      });
    }
  }

  expose(kind: Exposure['kind'], api: string, module: Module, at: Position): void {
    const key = `${kind} ${api}`;
    if (!this.exposures.has(key)) this.exposures.set(key, { kind, api, place: this.place(module, at) });
  }

  sinks(): Sink[] {
    const sinks = new Map<string, Sink>();
    for (const { kind, api, module, at, shapes } of this.sites.values()) {
      for (const runs of shapes) {
        const key = `${kind} ${api} ${runs}`;
        if (sinks.size >= MAX_EACH) this.overflowed = true;
        else if (!sinks.has(key)) sinks.set(key, { kind, api, runs, place: this.place(module, at) });
      }
    }
    return [...sinks.values()];
  }

  private addFlow(run: Run, { kind, api, module, at }: SinkSite, taint: Taint, use: Flow['use']): void {
    const protection = taint.protection | (run.facts.get(taint.argument) ?? 0);
    if (protection & safeFor(kind)) return;
    const checked = (protection & checkedFor(kind)) !== 0;
    const [tool = null, argument = null] = [run.tool, taint.argument].map((name) =>
      name ? shorten(name, NAME_CHARS) : null,
    );
    const key = JSON.stringify([kind, api, tool, argument]);
    const known = this.flows.get(key);
    if (known && rank(known) >= rank({ checked, use })) return;
    if (this.flows.size >= MAX_EACH) return void (this.overflowed = true);
    const steps = [...taint.steps, ...run.frames.slice(1).map(({ step }) => step)].sort((a, b) => a.time - b.time);
    const distinct = steps.filter((step, index) => step.at !== steps[index - 1]?.at);
    const shown = distinct.length > 10 ? [...distinct.slice(0, 4), ...distinct.slice(-6)] : distinct;
    const path = [...shown, { module, at, note: `reaches ${api}` }].map((step) => ({
      ...this.place(step.module, step.at),
      note: step.note,
    }));
    this.flows.set(key, { kind, api, tool, argument, use, checked, path });
  }

  private place(module: Module, at: Position): CodePlace {
    const lines = this.lines.get(module) ?? module.text.split(module.python ? /\r\n?|\n/ : /\r\n|[\n\r\u2028\u2029]/);
    this.lines.set(module, lines);
    const [line, column] = [lineOf(at), columnOf(at)];
    const whole = lines[line - 1] ?? '';
    // A token that the excerpt would cut in two might no longer be known for a secret, so it is left out.
    const text =
      whole.length <= 2 * EXCERPT ? whole : `${whole.slice(column, column + EXCERPT).replace(/[\w+/=.-]+$/, '')}…`;
    return { file: module.path, line, column: column + 1, text: text.trim() };
  }
}
