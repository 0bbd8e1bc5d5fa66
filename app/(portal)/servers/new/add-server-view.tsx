'use client';

import { LoaderCircle } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ApiError } from '@/components/api/client';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { FileDrop } from '@/components/ui/file-drop';
import { Textarea } from '@/components/ui/textarea';
import { useUnsavedGuard } from '@/components/ui/use-unsaved-guard';
import { MAX_FILE_BYTES } from '@/lib/inventory/schemas';
import { AddOneForm } from './add-one-form';
import { ImportForm } from './import-form';
import { Notes, Problems } from './planned-server';
import { TemplateLink } from './template-link';
import { useDetails } from './use-details';
import { useImportPreview, type Source } from './use-import-preview';

const EXAMPLES = {
  URL: 'https://mcp.example.test/mcp',
  Package: '@modelcontextprotocol/server-memory',
  Command: 'npx -y @modelcontextprotocol/server-filesystem {work}',
  'A2A agent': 'a2a:https://agent.example.test',
  Config: JSON.stringify({ mcpServers: { tickets: { url: 'https://tickets.example.test/mcp' } } }, null, 2),
};

export function AddServerView(): ReactNode {
  const [text, setText] = useState('');
  const [upload, setUpload] = useState<Exclude<Source, string> | null>(null);
  const source = upload ?? text;
  const details = useDetails();
  useUnsavedGuard(source !== '' || Boolean(details.name) || details.credentials.length > 0);
  const { plan, error, current, retry } = useImportPreview(source);
  const servers = plan?.servers ?? [];
  function type(next: string): void {
    setText(next);
    setUpload(null);
  }

  return (
    <div className="space-y-4">
      <Card>
        <div className="space-y-3">
          <Field
            label="Server"
            hint={
              <>
                A URL, a package name, a launch command, a pasted config, or <code>a2a:</code> and an agent’s URL. In
                arguments, <code>{'{work}'}</code> stands for a disposable folder.
              </>
            }
          >
            <Textarea
              autoFocus
              rows={Math.min(12, Math.max(3, text.split('\n', 12).length))}
              spellCheck={false}
              autoCapitalize="off"
              autoComplete="off"
              className="font-mono text-[13px]"
              placeholder={EXAMPLES.Command}
              value={upload ? '' : text}
              onChange={(event) => type(event.target.value)}
            />
          </Field>
          {source === '' && (
            <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
              Examples:
              {Object.entries(EXAMPLES).map(([label, example]) => (
                <Button key={label} size="sm" onClick={() => type(example)}>
                  {label}
                </Button>
              ))}
            </div>
          )}
          {(upload || text === '') && (
            <FileDrop
              label="Or drop a file here, or choose one"
              hint="An MCP client’s config, a CSV inventory, a server.json, a saved tool catalogue or an agent card"
              maxBytes={MAX_FILE_BYTES}
              fileName={upload?.file.name}
              onFile={(file) => setUpload({ file, chosenAt: Date.now() })}
            />
          )}
          {(upload || text === '') && <TemplateLink />}
          {upload && (
            <Button size="sm" onClick={() => setUpload(null)}>
              Remove file
            </Button>
          )}
        </div>
      </Card>
      {!current && !plan && !error && (
        <p role="status" className="flex items-center gap-2 text-[13px] text-muted">
          <LoaderCircle aria-hidden className="size-3.5 animate-spin" />
          Reading…
        </p>
      )}
      {error && (
        <Callout
          tone="warning"
          title="This could not be read"
          actions={
            error instanceof ApiError &&
            error.status >= 500 && (
              <Button size="sm" onClick={retry}>
                Try again
              </Button>
            )
          }
        >
          <ServerText text={error.message} />
        </Callout>
      )}
      {plan && servers.length === 0 && plan.problems.length === 0 && (
        <Callout tone="warning">No server was found in this.</Callout>
      )}
      {plan && <Problems problems={plan.problems} />}
      <Notes notes={plan?.notes} />
      {servers.some(({ exposesSecret }) => exposesSecret) && (
        <Callout tone="warning" title="A secret that is written out here counts as exposed">
          It opens a high finding, which blocks sandbox until the secret is replaced. If it was never kept in a file or
          shared, leave it out here and store it as a credential: below for a single server, or later in the server’s
          settings.
        </Callout>
      )}
      {plan && (upload || plan.notes || servers.length + plan.problems.length > 1)
        ? servers.length > 0 && (
            <ImportForm key={upload?.chosenAt} source={source} plan={plan} current={current} details={details} />
          )
        : !upload && <AddOneForm text={text} server={servers[0]} current={current} details={details} />}
    </div>
  );
}
