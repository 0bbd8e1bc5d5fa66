import type { Source } from '@/lib/audit/model/launch';
import { refuse } from '../draft';
import { splitOnce } from '../values';
import { checkedUrl } from './remote';

const FORM = 'git:https://HOST/PATH[#REF[:FOLDER]]';
const REF = /^[^\s\p{Cc}~^:?*[\\-][^\s\p{Cc}~^:?*[\\]*$/u;

/** `URL[#ref[:directory]]`, or pip's `URL[@ref][#subdirectory=directory]`. */
export function gitSource(spec: string, args: string[]): Source {
  const [written, afterHash] = splitOnce(spec.replace(/^git\+/i, ''), '#');
  if (!/^https?:\/\/[^/?]+\/[^/?][^?]*$/i.test(written)) {
    refuse(`A repository is fetched only over https or http, by its clone address. Write ${FORM}.`);
  }
  const [, url = written, atRef] = /^(\w+:\/\/[^/]+\/[^@]*[^@/])@(.+)$/.exec(written) ?? [];
  checkedUrl(url);
  const fragment = afterHash ?? '';
  const isPips = /^(?:egg|subdirectory)=/.test(fragment);
  const [hashRef, folder] = isPips ? ['', new URLSearchParams(fragment).get('subdirectory')] : splitOnce(fragment, ':');
  const ref = hashRef || atRef || null;
  if (ref !== null && !REF.test(ref)) refuse(`The ref is no tag, branch or commit. Write ${FORM}.`);
  const parts = (folder ?? '').split('/').filter((part) => part !== '' && part !== '.');
  if (parts.includes('..')) refuse('The folder must lie inside the repository. Write it without "..".');
  return { type: 'git', url, ref, directory: parts.join('/') || null, args };
}
