import { shorten } from '@/lib/audit/text/shorten';
import { headlineOf } from '../message';
import type { SettingsOf } from '../schemas';
import type { Parcel } from './parcel';
import type { Post } from './post-json';

const SECTION_LIMIT = 3000;

/** Slack reads `<…>` as a mention or a link. */
function escaped(text: string): string {
  return shorten(text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'), SECTION_LIMIT);
}

export function slackPost({ url }: SettingsOf<'slack'>, { message, link }: Parcel): Post {
  const headline = escaped(headlineOf(message));
  const texts = [headline, escaped(message.lines.join('\n'))].filter((text) => text.trim() !== '');
  const blocks = [
    ...texts.map((text) => ({ type: 'section', text: { type: 'plain_text', text, emoji: false } })),
    { type: 'context', elements: [{ type: 'mrkdwn', text: `<${escaped(link)}|Open in Gatehouse>` }] },
  ];
  const body = { text: headline, mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks };
  return { url, body: JSON.stringify(body) };
}
