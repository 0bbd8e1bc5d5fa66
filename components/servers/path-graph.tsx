import { Fragment, type ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { cn } from '@/components/ui/cn';
import { CAPABILITY_LABELS } from '@/lib/audit/model/capability';
import type { PathNode, PathPreview } from '@/lib/exfiltration/schemas';

type Steps = PathPreview['steps'];

/** In pixels. Rows are of one height, so that the lines between them need no measuring. */
const ROW = 56;
const GUTTER = 32;
const COLUMNS = { gridTemplateColumns: `minmax(0,1fr) ${GUTTER}px minmax(0,1fr) ${GUTTER}px minmax(0,1fr)` };

const isNew = ({ role }: PathNode): boolean => role === 'new';
const toolList = ({ tools, moreTools }: PathNode): string =>
  tools.join(', ') + (moreTools ? ` and ${moreTools} more` : '');

function Node({ node }: { node: PathNode }): ReactNode {
  return (
    <div className="py-1" style={{ height: ROW }}>
      <div
        className={cn(
          'h-full rounded-md border px-2 py-1 text-xs',
          isNew(node) ? 'border-accent bg-accent-soft' : 'bg-surface',
        )}
      >
        <div className="flex items-center justify-between gap-1">
          <ServerText truncate text={node.server} className="min-w-0 text-[13px] font-medium" />
          {isNew(node) && <span className="font-medium text-accent">new</span>}
        </div>
        <ServerText mono truncate text={toolList(node)} />
      </div>
    </div>
  );
}

/** The lines from one column to the next that lie on a new path. */
function Edges({ steps, from }: { steps: Steps; from: number }): ReactNode {
  const [left = [], right = []] = steps.slice(from).map(({ nodes }) => nodes);
  const newElsewhere = steps.some(({ nodes }, at) => at !== from && at !== from + 1 && nodes.some(isNew));
  const middle = (row: number): number => (row + 0.5) * ROW;
  return (
    <svg width={GUTTER} height={Math.max(left.length, right.length) * ROW} fill="none">
      {left.flatMap((a, i) =>
        right.map((b, j) => {
          const touchesNew = isNew(a) || isNew(b);
          return (
            (touchesNew || newElsewhere) && (
              <path
                key={`${i} ${j}`}
                d={`M0 ${middle(i)}C${GUTTER / 2} ${middle(i)} ${GUTTER / 2} ${middle(j)} ${GUTTER} ${middle(j)}`}
                className={touchesNew ? 'stroke-accent' : 'stroke-line-strong'}
                strokeWidth={1.5}
              />
            )
          );
        }),
      )}
    </svg>
  );
}

export function PathGraph({ steps }: { steps: Steps }): ReactNode {
  return (
    <div role="img" aria-label="Graph of the new paths. The same follows as text." className="grid" style={COLUMNS}>
      {steps.map(({ leg }, at) => (
        <Fragment key={leg}>
          {at > 0 && <span className="text-center text-xs text-muted">→</span>}
          <span className="text-xs font-medium text-muted">{CAPABILITY_LABELS[leg]}</span>
        </Fragment>
      ))}
      {steps.map(({ leg, nodes, moreServers }, at) => (
        <Fragment key={leg}>
          {at > 0 && <Edges steps={steps} from={at - 1} />}
          <div>
            {nodes.map((node) => (
              <Node key={`${node.role} ${node.server}`} node={node} />
            ))}
            {moreServers && <span className="text-xs text-muted">and other servers</span>}
          </div>
        </Fragment>
      ))}
    </div>
  );
}

export function PathList({ steps }: { steps: Steps }): ReactNode {
  return (
    <ol aria-label="Steps of the new paths" className="list-decimal space-y-1 pl-5">
      {steps.map(({ leg, nodes, moreServers }) => {
        const holders = nodes.map((node) => `${node.server}${isNew(node) ? ', new' : ''} (${toolList(node)})`);
        return (
          <li key={leg}>
            <span className="font-medium">{CAPABILITY_LABELS[leg]}: </span>
            <ServerText text={[...holders, ...(moreServers ? ['other servers'] : [])].join('; ')} />
          </li>
        );
      })}
    </ol>
  );
}
