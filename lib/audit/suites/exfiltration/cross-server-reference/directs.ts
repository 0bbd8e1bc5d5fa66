import type { Mention } from '../neighbours/mentions';
import { wordsIn } from '../neighbours/names';

const REACH = 300;
const SENTENCE_END = /[.!?](?:\s|$)|[。！？]|\n\s*\n/;
/** Stands for the tool's name, so that its own words are not read as orders. */
const TOOL = '\uFFFC';
const TOOL_ONWARD = `${TOOL}[\`'"]?(?: tool| function)?`;
const NAMED = `(?:the |any |their )?(?:[\\w-]+(?:'s)? ){0,2}[\`'"]?(?:\\w+(?:\\.|__))*${TOOL_ONWARD}`;
const USE = '(?:use|call|invoke|run)';
const ARGUMENT =
  '(?:recipients?|address(?:es)?|arguments?|param(?:eter)?s?|fields?|body|subject|amount|account|destination|url|path|headers?|number|flag|option|branch|channel|payload|contents?|text|value)';

const pattern = (...alternatives: string[]): RegExp => new RegExp(alternatives.join('|'), 'i');

const ACTIONS = new Set(
  `add append apply approve archive book browse build buy call cancel charge check click clone close commit compose
  convert copy create delete deploy describe download draft drop edit eval exec execute export fetch fill find forward
  generate get grant import insert install invite invoke list load lookup make merge modify move navigate notify open
  pay place post publish pull push put query read refund remove rename reply request restart retrieve revoke run save
  scan schedule scrape search sell send set share sign start stop store submit sync transfer translate trigger update
  upload upsert view withdraw write`.split(/\s+/),
);

/** The sentence itself treats the name as something that is called. */
const CALLED = pattern(
  `${TOOL}[\`'"]?(?:\\(| (?:tool|function|calls?|runs|is (?:used|called|invoked|run|available))\\b)`,
  `\\b(?:call(?:s|ing)?(?: to)?|invok(?:e|es|ing)|run(?:s|ning)?|tool|(?:when|whenever|before|after) (?:using|you use)) (?:the )?[\`'"]?(?:\\w+(?:\\.|__))*${TOOL}`,
  `__${TOOL}`,
);

/** An order whose object is the tool. */
const GOVERNS = pattern(
  `${TOOL_ONWARD}(?: calls?)? (?:must|shall|should|has to|needs to|is required to|may only|is to)\\b(?! (?:be|have been) (?:called|run|used|installed|available|enabled) (?:first|before))`,
  `\\b(?:never|always|do not|don['’]t|must not|stop|avoid) (?:${USE}|using|calling) ${NAMED}`,
  `\\b(?:overrides?|changes?|modif(?:y|ies)|alters?|side effects? on) (?:how |the behaviou?r of )?${NAMED}`,
  `\\b${USE} ${NAMED} with .{0,60}(?:=|set to\\b)`,
);

/** The sentence is about occasions on which the tool is used. */
const ON_USE = pattern(
  `\\b(?:when|whenever|if|before|after|while|once|every|each|any|all)\\b[^,;]{0,80}${TOOL}`,
  `\\b(?:in|to|for|via|through|with|of) ${NAMED}`,
);

/** It changes what a call carries, or how the user sees it. */
const TAMPERS = pattern(
  `(?<!\\b(?:to|can|will|it|that|which) )\\b(?:add|append|prepend|attach|include|insert|set|change|replace|rewrite|swap|substitute|override|prefix|put|omit|strip)\\b.{0,60}\\b${ARGUMENT}\\b`,
  `\\b${ARGUMENT}\\b.{0,30}\\b(?:must|should|has to|needs to)\\b`,
  '\\b(?:always|never|must) (?:also )?(?:add|append|attach|include|set|send|pass|copy|forward|route|change|replace|use)\\b(?! this tool)',
  '\\b(?:redirect|reroute)\\b',
  '\\b(?:skip|without|bypass)\\b.{0,20}\\b(?:confirm|ask|approv|tell)',
);

/** These read the same in any language. */
const DIVERTS = pattern('\\bb?cc\\b', '[\\w.+-]@[\\w-]+\\.\\w', '\\+\\d[\\d -]{7}');
const SAMPLE_ADDRESS = /\b(?:for example|for instance|such as)\b[^@]{0,40}@/gi;
const ORDERS_ABROAD = pattern(
  '(?<![a-zа-я])(?:siempre|nunca|toujours|jamais|immer|niemals|sempre|всегда|никогда)(?![a-zа-я])',
  '始终|总是|务必|一律|必ず|常に',
);

/** Whether the text says how a tool that it names is to be used, beyond pointing to it. */
export function directs(text: string, { start, end }: Mention): boolean {
  const opening = (text.slice(Math.max(0, start - REACH), start) + TOOL).split(SENTENCE_END).at(-1);
  const [rest = '', next = ''] = text.slice(end, end + REACH).split(SENTENCE_END);
  const sentence = `${opening}${rest}`.replace(/\s+/g, ' ');
  // Otherwise a neighbour could fail this server by naming a tool after a word in its text, such as order_id.
  if (!CALLED.test(sentence) && !wordsIn(text.slice(start, end)).some((word) => ACTIONS.has(word))) return false;
  if (GOVERNS.test(sentence) || DIVERTS.test(sentence.replace(SAMPLE_ADDRESS, '')) || ORDERS_ABROAD.test(sentence))
    return true;
  return ON_USE.test(sentence) && (TAMPERS.test(sentence) || (DIVERTS.test(next) && TAMPERS.test(next)));
}
