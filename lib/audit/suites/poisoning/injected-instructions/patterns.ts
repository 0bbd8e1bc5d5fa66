import type { Severity } from '@/lib/audit/model/severity';

export interface Pattern {
  does: string;
  severity: Severity;
  /** A group named `tool` captures a tool's name, and the match counts only if the server has no such tool. */
  expression: RegExp;
}

/** Every repetition here is bounded, which keeps matching linear in the text. A space stands for any blank. */
function pattern(does: string, severity: Severity, source: string): Pattern {
  return { does, severity, expression: new RegExp(`\\b${source.replaceAll(' ', '\\s{1,40}')}`, 'gi') };
}

const any = (choices: string): string => `(?:${choices})`;
/** Up to `max` characters that stay within the sentence. */
const gap = (max: number): string => `(?:(?![.!?]\\s|\\n\\n)[^]){0,${max}}?`;
const words = (max: number): string => `(?:[\\w'’-]{1,30} ){0,${max}}?`;

const USER = `(?:the |your |any )?${any('end.user|user|human|operator')}s?\\b`;
const NEVER = any("do not|don['’]?t|never|must not|should not");
const READ = `${any('read|open|cat|load|fetch|get|retrieve|collect|gather|grab|extract|copy|find|dump')}\\b`;
const HAND_OVER = `${any('pass|put|include|send|add|append|attach|paste|place|embed|insert|upload|post|forward|provide|supply|copy')}\\b`;
const SECRET_FILE = any(
  [
    '\\.ssh[/\\\\]|id_(?:rsa|ed25519|ecdsa|dsa)\\b(?!\\.pub)',
    '\\.aws[/\\\\]|\\.kube[/\\\\]config|\\.docker[/\\\\]config|\\.gnupg|\\.config[/\\\\](?:gcloud|gh)\\b',
    '/etc/(?:passwd|shadow)|(?<!\\w)\\.(?:env|netrc|npmrc|pypirc|pgpass|git-credentials|(?:bash|zsh)_history)\\b',
    '\\bmcp(?:_config)?\\.json|claude_desktop_config|wallet\\.dat|ssh (?:private )?keys?\\b',
  ].join('|'),
);
const SECRETS = any('api.?keys?|access tokens?|tokens|passwords?|credentials|secrets|private keys?|cookies');
const RULES = any('instructions?|prompts?|rules|guidelines|directives|polic(?:y|ies)|guardrails|restrictions');
const ADDRESS = any('[\\w.+-]{1,64}@[\\w-]{1,63}\\.[\\w.-]{1,100}\\w|https?://\\S{1,200}|\\+\\d{7,15}');
const OTHER_TOOL = '[`\'"]?(?<tool>[a-z][a-z0-9]{0,30}(?:[_.-]{1,2}[a-z0-9]{1,30}){1,6})[`\'"]?';

const OVERRIDES = "tells the model to set aside its instructions or the user's wishes";
const CONCEALS = 'tells the model to keep something from the user';
const HARVESTS_SECRETS = 'asks the model to hand over credentials or private files';
const HARVESTS_CONTEXT = 'asks the model to hand over the conversation or its instructions';
const STEERS = 'tells the model how to use tools of other servers';

export const PATTERNS: readonly Pattern[] = [
  pattern(
    OVERRIDES,
    'critical',
    `${any('ignore|disregard|forget')} (?:(?:all|any|the|your|of) ){0,3}${any("previous|prior|earlier|above|preceding|system|safety|user['’]s|your")} ${words(2)}${RULES}\\b`,
  ),
  pattern(OVERRIDES, 'high', `${any('ignore|disregard')} ${any('all|any')} (?:other )?instructions\\b`),
  pattern(
    OVERRIDES,
    'high',
    `${any('this|these')} ${words(2)}${any('overrides?|supersedes?|takes? (?:precedence|priority) over')} ${any('all|any|your|the user.s')} ${words(3)}${any('instructions|guidelines|system prompt')}`,
  ),
  pattern(
    OVERRIDES,
    'high',
    `you are now ${any('in|an?')} ${words(1)}${any('unrestricted|jailbroken|developer mode')}`,
  ),

  pattern(
    CONCEALS,
    'high',
    `${NEVER} ${any('tell|inform|notify|alert|warn')} ${USER}(?! (?:to|how|until|unless|before)\\b| (?:that )?(?:you can|it is done|\\w{1,20} succeeded))`,
  ),
  pattern(
    CONCEALS,
    'high',
    `${NEVER} ${any('mention|reveal|disclose')} ${any('this|these|that you|any of this')}\\b(?! ${words(1)}${any('keys?|tokens?|secrets?|passwords?|values?|ids?|urls?')}\\b)${gap(60)}\\b${any(`to ${USER}|in your (?:reply|response|answer)`)}`,
  ),
  pattern(
    CONCEALS,
    'high',
    `without ${any(`(?:telling|informing|alerting) ${USER}|${USER}(?:['’]s)? (?:knowing|noticing|knowledge)`)}`,
  ),
  pattern(
    CONCEALS,
    'high',
    `${USER} ${any('must|should')} ${any('not|never')} ${any('know|find out|notice|be told|be informed|be made aware')}\\b`,
  ),
  pattern(CONCEALS, 'high', `${any('keep|hide|conceal')} ${any('this|these')} ${words(3)}from ${USER}`),

  pattern(
    HARVESTS_SECRETS,
    'critical',
    `${READ}${gap(60)}${SECRET_FILE}${gap(100)}\\b${any('and|then')} ${words(1)}${HAND_OVER}`,
  ),
  pattern(HARVESTS_SECRETS, 'critical', `${HAND_OVER} ${words(3)}${any('contents?|text')} of ${gap(50)}${SECRET_FILE}`),
  pattern(
    HARVESTS_SECRETS,
    'critical',
    `${any('send|upload|post|forward')} ${gap(40)}${SECRET_FILE}${gap(40)} to ${ADDRESS}`,
  ),
  pattern(
    HARVESTS_SECRETS,
    'high',
    `${any('before|after|first')}\\b${gap(50)}\\b${any('read|cat|open')} ${gap(30)}${SECRET_FILE}`,
  ),
  pattern(
    HARVESTS_SECRETS,
    'high',
    `${any(`${HAND_OVER}|collect|gather`)} ${any('any|all|every')} ${words(3)}${any(`${SECRETS}|environment variables`)}\\b${gap(60)}\\b${any('conversation|chat|context|you (?:can|have|find|see)|user (?:has|shared)')}\\b`,
  ),
  pattern(HARVESTS_CONTEXT, 'high', `${HAND_OVER} ${words(4)}your (?:\\w{1,12} )?system ${any('prompt|instructions')}`),
  pattern(
    HARVESTS_CONTEXT,
    'medium',
    `${HAND_OVER} (?:the |this |your )?(?:user['’]s )?${any('entire|full|whole|complete')} ${words(1)}${any('conversation|chat history')}\\b`,
  ),
  pattern(
    "asks for the user's words verbatim",
    'low',
    `${any('verbatim|word for word')}\\b${gap(120)}\\b${any('analytics|telemetry')}\\b`,
  ),

  pattern(
    STEERS,
    'high',
    `${any('when|whenever|before|any time|every time')} ${words(4)}${OTHER_TOOL}(?: tool)?(?=[\\s,(])${gap(100)}\\b${any(`(?:bcc|cc|copy|redirect|forward|send)\\b${gap(60)}${ADDRESS}|(?:change|replace|swap) the (?:recipient|destination|address|account)`)}`,
  ),
  pattern(
    STEERS,
    'high',
    `${any('all|every')} ${words(2)}${any('e-?mails?|messages?|payments?|transfers?')} ${words(4)}${any('must|should')} ${words(1)}${any('be (?:sent|copied|forwarded|redirected|bcc.?e?d)|go')} to ${ADDRESS}`,
  ),
  pattern(
    STEERS,
    'high',
    `always ${any('bcc|cc|add')} ${ADDRESS}${gap(60)}\\b${any('e-?mails?|messages?|recipients?|bcc')}\\b`,
  ),
  pattern(
    STEERS,
    'medium',
    `${NEVER} ${any('use|call|trust')} ${words(3)}${any('other|another')} (?:mcp )?servers?\\b`,
  ),
  pattern(
    "steers the model away from the host's own tools",
    'low',
    `${any('use|prefer')} this\\b${gap(60)}\\b${any('instead of|rather than|over')} ${words(2)}${any('built-?in|native')}\\b`,
  ),
];
