import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { PackageSearch } from './package-search';

export const metadata: Metadata = { title: 'Packages' };

export default async function PackagesPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader title="Packages" description="Which servers contain this package, at any depth?" />
      <PackageSearch />
    </div>
  );
}
