import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';

interface PageHeaderProps {
  title: ReactNode;
  description?: ReactNode;
  breadcrumb?: readonly { label: string; href: string }[];
  badges?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, description, breadcrumb, badges, actions }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        {breadcrumb && (
          <nav aria-label="Breadcrumb" className="mb-1.5 flex flex-wrap items-center gap-1 text-[13px] text-muted">
            {breadcrumb.map(({ label, href }) => (
              <Link key={href} href={href} className="inline-flex items-center gap-1 hover:text-fg">
                <bdi>{label}</bdi>
                <ChevronRight aria-hidden className="size-3.5 shrink-0" />
              </Link>
            ))}
          </nav>
        )}
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {badges}
        </div>
        {description && <div className="mt-1 max-w-3xl text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}
