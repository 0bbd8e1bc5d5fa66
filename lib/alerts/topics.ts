export const TOPICS = ['critical', 'telemetry', 'operations', 'stages', 'notices'] as const;
export type Topic = (typeof TOPICS)[number];

export const TOPIC_TEXT: Record<Topic, { label: string; description: string }> = {
  critical: { label: 'Critical findings', description: 'A critical finding on a deployed server’s live revision.' },
  telemetry: { label: 'Telemetry', description: 'Findings from the call log, and defences that did not fire.' },
  operations: { label: 'Operations', description: 'Something keeps Gatehouse from doing its job.' },
  stages: { label: 'Stage changes', description: 'Every approval, rollback, suspension, expiry and retirement.' },
  notices: { label: 'Notices to people', description: 'New requests and a daily digest, sent to each person.' },
};

export const CHANNEL_KINDS = ['webhook', 'pagerduty', 'alertmanager', 'slack', 'email'] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

const CONDITIONS: Topic[] = ['critical', 'telemetry', 'operations'];

/** A pager holds an incident open until it is resolved, so it takes only the topics that resolve. */
export const KINDS: Record<ChannelKind, { label: string; topics: Topic[]; isPager: boolean }> = {
  webhook: { label: 'Signed webhook', topics: [...CONDITIONS, 'stages'], isPager: false },
  pagerduty: { label: 'PagerDuty', topics: CONDITIONS, isPager: true },
  alertmanager: { label: 'Alertmanager', topics: CONDITIONS, isPager: true },
  slack: { label: 'Slack', topics: [...CONDITIONS, 'stages'], isPager: false },
  email: { label: 'Email', topics: [...TOPICS], isPager: false },
};
