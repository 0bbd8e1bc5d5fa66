import type { ArgumentKind, ClientFeature, Limits, ToolRules } from '@/lib/gateway/rules/schemas';

export const LIMIT_LABELS = {
  callsPerMinute: 'Calls a minute',
  callsPerSession: 'Calls in a session',
  records: 'Records in a window',
  files: 'Files read in a window',
  bytes: 'Bytes in a window',
  spend: 'Spend in a window',
} satisfies Partial<Record<keyof Limits, string>>;
export const LIMIT_KEYS = Object.keys(LIMIT_LABELS) as (keyof typeof LIMIT_LABELS)[];

export const FEATURE_LABELS: Record<ClientFeature, string> = {
  elicitation: 'Ask the person for input',
  sampling: 'Prompt the client’s model',
  roots: 'Ask for the client’s folders',
};

/** A kind without an example takes no list. */
export const KIND_WORDS: Record<ArgumentKind, { label: string; example?: string }> = {
  id: { label: 'An id from a list', example: 'rec-*' },
  path: { label: 'A path inside a folder', example: '/srv/docs' },
  destination: { label: 'A destination from a list', example: '*.example.test' },
  option: { label: 'Only listed command options', example: '--short' },
  tenant: { label: 'The caller’s tenant' },
  user: { label: 'The caller' },
};

export function describeTool({ arguments: listed, outputFields, cost, hold }: ToolRules): string[] {
  return [
    ...listed.map(
      ({ argument, kind, allow }) =>
        `${argument}: ${KIND_WORDS[kind].label.toLowerCase()}${allow.length > 0 ? ` (${allow.join(', ')})` : ''}`,
    ),
    ...(outputFields ? [`Returns only: ${outputFields.join(', ')}`] : []),
    ...(cost > 0 ? [`Costs ${cost}`] : []),
    ...(hold === null ? [] : [hold ? 'Always waits for a person' : 'Never waits for a person']),
  ];
}
