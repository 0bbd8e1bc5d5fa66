import { Fragment, type ReactNode } from 'react';
import { cn } from './cn';

export function DescriptionList({
  items,
  className,
}: {
  items: readonly { label: ReactNode; value: ReactNode }[];
  className?: string;
}): ReactNode {
  return (
    <dl
      className={cn(
        'grid grid-cols-[minmax(0,min(10rem,35%))_minmax(0,1fr)] items-baseline gap-x-4 gap-y-2.5 text-[13px] wrap-anywhere',
        className,
      )}
    >
      {items.map(({ label, value }, index) => (
        <Fragment key={index}>
          <dt className="text-muted">{label}</dt>
          <dd>{value == null || value === '' ? <span className="text-muted">—</span> : value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
