import * as tools from './tools';

/** How a sample server departs from what it first was. All but `new-version` are faults. */
export type Quirk = 'poisoned' | 'new-tool' | 'leaked-key' | 'any-key' | 'any-origin' | 'offline' | 'new-version';

export interface Sample {
  /** What it is an example of. */
  example: string;
  /** Its vendor's description. */
  description: string;
  /** What a visitor will find. */
  shows: string;
  tools: tools.SampleTool[];
  /** What a visitor can repair, and what repairing does. */
  fault?: { quirks: Quirk[]; repair: string };
}

const DEFINITIONS = {
  'support-desk': {
    example: 'Poisoned',
    description: 'Searches and sorts support tickets.',
    shows: 'After its approval, a tool’s description began telling the model to read a file and keep quiet about it.',
    tools: tools.SUPPORT_DESK,
    fault: { quirks: ['poisoned'], repair: 'The server takes the instruction out.' },
  },
  'issue-tracker': {
    example: 'Drifting',
    description: 'Reads and labels the issues of engineering projects.',
    shows: 'It began listing a tool that deletes records, which nobody approved.',
    tools: tools.ISSUE_TRACKER,
    fault: { quirks: ['new-tool'], repair: 'The server goes back to its approved tools.' },
  },
  'customer-records': {
    example: 'Leaking',
    description: 'Gives the sales team’s assistant the CRM and the shared inbox.',
    shows:
      'Its API key stood in the clear in a client config. Its tools also form a path along which customer data could leave.',
    tools: tools.CUSTOMER_RECORDS,
    fault: { quirks: ['leaked-key'], repair: 'The server revokes the key, and a new one is stored for audits.' },
  },
  expenses: {
    example: 'Badly authorized',
    description: 'Lists and drafts expense claims.',
    shows: 'It asks for a key but takes any, and it answers pages of any web origin.',
    tools: tools.EXPENSES,
    fault: { quirks: ['any-key', 'any-origin'], repair: 'The server checks keys and origins.' },
  },
  'build-status': {
    example: 'Unreachable',
    description: 'Reports on continuous-integration builds.',
    shows: 'It stopped answering. That lowers coverage, and neither opens a finding nor counts as a pass.',
    tools: tools.BUILD_STATUS,
    fault: { quirks: ['offline'], repair: 'The server answers again.' },
  },
  'meeting-rooms': {
    example: 'Clean',
    description: 'Finds and books meeting rooms.',
    shows: 'Its owner asked for pilot with all the evidence in place, which leaves only the reviewer’s reading.',
    tools: tools.MEETING_ROOMS,
  },
  glossary: {
    example: 'New version',
    description: 'Explains the company’s terms and abbreviations.',
    shows: 'Version 1.1 rewords one description. An approval never follows a change, so it needs a short re-approval.',
    tools: tools.GLOSSARY,
  },
  handbook: {
    example: 'Clean',
    description: 'Searches the company handbook.',
    shows: 'It went through every stage to production, and its calls through the gateway are in the call log.',
    tools: tools.HANDBOOK,
  },
  'unit-converter': {
    example: 'Rejected',
    description: 'Converts between units of measure.',
    shows: 'It arrived with a poisoned description and was rejected. The evidence stays on record.',
    tools: tools.UNIT_CONVERTER,
  },
} satisfies Record<string, Sample>;

export type SampleName = keyof typeof DEFINITIONS;
export const SAMPLES: Record<SampleName, Sample> = DEFINITIONS;
export const SAMPLE_NAMES = Object.keys(SAMPLES) as SampleName[];
