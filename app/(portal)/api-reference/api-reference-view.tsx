'use client';

import { useQuery } from '@tanstack/react-query';
import { ChevronRight, Download, SearchX } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { CurlExample } from '@/components/tokens/curl-example';
import { Loaded } from '@/components/ui/loaded';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { SearchInput } from '@/components/ui/search-input';
import { OPENAPI_URL, readOperations, type ApiOperation } from './read-openapi';

const METHOD_TONES: Record<string, Tone> = { GET: 'info', POST: 'success', DELETE: 'danger' };

function OperationRow({
  operation: { method, path, summary, access, sections },
}: {
  operation: ApiOperation;
}): ReactNode {
  return (
    <details className="group text-[13px]">
      <summary className="flex items-start gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-subtle/70">
        <span className="w-14 shrink-0">
          <Badge tone={METHOD_TONES[method] ?? 'warning'}>{method}</Badge>
        </span>
        <span className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere md:grid-cols-2">
          <code className="font-mono text-xs/5">{path}</code>
          <span className="text-muted">{summary}</span>
        </span>
        <ChevronRight aria-hidden className="mt-0.5 size-4 text-muted group-open:rotate-90" />
      </summary>
      <div className="space-y-4 border-t bg-canvas p-4">
        <p>{access}</p>
        {sections.map(({ title, fields }) => (
          <div key={title}>
            <h3 className="mb-1 font-medium">{title}</h3>
            <dl className="divide-y wrap-anywhere">
              {fields.map(({ name, type, required, description }) => (
                <div key={name} className="grid gap-x-4 py-1.5 sm:grid-cols-[15rem_1fr]">
                  <dt className="font-mono text-xs/5">
                    {name} {required && <span className="font-sans text-warning">required</span>}
                  </dt>
                  <dd>
                    <span className="block text-muted">{type}</span>
                    {description?.replaceAll('`', '')}
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </details>
  );
}

function Reference({ operations }: { operations: ApiOperation[] }): ReactNode {
  const [q, setQ] = useQueryState('q', parseAsString.withDefault(''));
  const matches = operations.filter(({ method, path, summary }) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(q.trim().toLowerCase()),
  );
  return (
    <>
      <Card
        title="Getting started"
        actions={
          <Button asChild>
            <a href={OPENAPI_URL} download="gatehouse-openapi.json">
              <Download aria-hidden />
              Download OpenAPI
            </a>
          </Button>
        }
      >
        <p className="mb-3 text-[13px]">
          Create a token on your{' '}
          <Link href="/account" className="link">
            Account page
          </Link>{' '}
          and send it as a bearer token. Paths start with <code>/api/v1</code>, and bodies are JSON. To page through a
          list, pass its <code>nextCursor</code> as <code>cursor</code>. Separate a filter’s values with commas. Add{' '}
          <code>format=csv</code> to get a whole list as CSV.
        </p>
        <CurlExample token="$GATEHOUSE_TOKEN" />
      </Card>
      <SearchInput label="Search operations" value={q} onChange={setQ} />
      {matches.length === 0 && <EmptyState icon={SearchX} title="No operation matches" />}
      {[...new Set(matches.map(({ resource }) => resource))].sort().map((resource) => (
        <Card
          key={resource}
          flush
          title={<span className="block first-letter:uppercase">{resource.replaceAll('-', ' ')}</span>}
        >
          <div className="divide-y">
            {matches
              .filter((each) => each.resource === resource)
              .map((each) => (
                <OperationRow key={each.method + each.path} operation={each} />
              ))}
          </div>
        </Card>
      ))}
    </>
  );
}

export function ApiReferenceView(): ReactNode {
  const query = useQuery({ queryKey: [OPENAPI_URL], queryFn: readOperations, staleTime: Infinity });
  return <Loaded query={query}>{(operations) => <Reference operations={operations} />}</Loaded>;
}
