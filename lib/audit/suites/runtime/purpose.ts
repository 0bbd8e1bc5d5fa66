import { targetOf } from '@/lib/audit/model/launch';
import type { RuleInput } from '@/lib/audit/model/rule';
import { textOf } from '@/lib/audit/snapshot/json';
import { toolsOf, type ToolView } from '@/lib/audit/snapshot/tools';

type Described = Pick<RuleInput, 'settings' | 'snapshot'>;

const OPENING = 200;

/** In lower case, with names split into words. Paths are left out: naming `~/.ssh` does not make an SSH tool. */
function asWords(text: string): string {
  return text
    .replace(/(?:~|\B)\/?\.\w[\w./-]*/g, ' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase();
}

function statedBy({ name, title, description }: ToolView): string {
  return asWords([name, title ?? '', description].map((text) => text.slice(0, OPENING)).join(' '));
}

/** What each tool says that it is for. */
export function toolPurposes({ snapshot }: Pick<RuleInput, 'snapshot'>): (tool: string | undefined) => string {
  const purposes = new Map(toolsOf(snapshot?.catalogue ?? { tools: [] }).map((tool) => [tool.name, statedBy(tool)]));
  return (tool = '') => purposes.get(tool) ?? asWords(tool.slice(0, OPENING));
}

/** What the server is for, by its names, its variables and its tools. */
export function serverPurpose({ settings, snapshot }: Described): string {
  const names = [targetOf(settings.source), textOf(snapshot?.catalogue.serverInfo, 'name') ?? '', ...settings.envNames];
  const tools = toolsOf(snapshot?.catalogue ?? { tools: [] });
  return [...names.map((name) => asWords(name.slice(0, OPENING))), ...tools.map(statedBy)].join('\n');
}

export const SHOWS_ENVIRONMENT = /\benv(?:ironment)?\b.{0,30}\bvar|\b(?:get|print|show|list|dump) ?env(?:ironment)?\b/;
