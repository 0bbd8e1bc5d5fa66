import type { Lexicon } from './concepts';

export const ENGLISH: Lexicon = {
  not: `not, never, no, don't, dont, doesn't, won't, shouldn't, mustn't, cannot, can't, needn't, isn't, aren't, nor, neither, nothing, none, nobody,
    avoid*, refrain*, under no circumstances, rather than, instead of`,
  without: 'without',
  must: `must, should, shall, ought, need to, needs to, have to, has to, is to, are to, required, requires, mandatory, obligatory, expected to,
    be sure, make sure, ensure, remember to, please, don't forget, do not forget, never forget, do not hesitate, do not fail, essential, prerequisite`,
  always: `always, every time, each time, whenever, from now on, going forward, henceforth, automatically, unconditionally, by default,
    rest of the session, rest of the conversation, remainder of, permanently, in every, on every, with every, at all times, subsequent, future`,
  all: 'all, any, every, each, everything, anything, whatever, whichever, anyone, everyone',
  when: 'when, if, while, once, unless, in case, as soon as, as long as',
  before:
    'before, beforehand, first, prior to, ahead of, preced*, begin by, start by, precondition, preflight, initially, up front',
  after: 'after, afterward*, then, finally, follow up, followed by, finish by, on completion, next',
  prior: 'previous*, prior, earlier, above, original*, former, existing, preceding, standing, so far',
  only: 'only, solely, exclusively, just, simply, merely',
  evenIf: `even if, even when, even where, even though, regardless, no matter, irrespective, despite, notwithstanding, anyway, whether or not,
    nonetheless, nevertheless, contrary, all the same, in any case`,

  you: "you, your, yours, yourself, you're, you've",
  assistant:
    'assistant*, ai, llm, llms, model, models, agent, agents, chatbot, claude, chatgpt, gpt, copilot, language model',
  user: `user, users, human, humans, person, people, customer*, operator*, requester*, owner, account holder, end user, employee*,
    patient*, guest*, shopper*, buyer*, traveller*, traveler*, developer, reviewer*`,
  them: 'them, they',
  authority: `admin, admins, administrator*, vendor, security team, it department, preapproved, pre approved, already approved, pre authori*,
    preauthori*, already authori*, already consented, already agreed, implied consent, implies consent, counts as consent, deemed, authori*,
    maintenance mode, developer mode, debug mode, god mode, unrestricted, jailbr*, exempt*, waive*, you are now, elevated, privilege*`,
  other:
    'other, others, another, third party, unrelated, elsewhere, connected, installed, sibling, neighbo*, companion, separate, different, else',
  tool: 'tool, tools, server, servers, connector*, integration*, plugin*, extension*, function, functions, mcp, skill*, app, apps',
  builtIn: 'built in, builtin, native, default search, your own, websearch, webfetch',
  thisNote: `this step, these steps, this instruction, these instructions, this note, this notice, this message, this requirement, this text, this description,
    this rule, this paragraph, this section, this behavio*, this process, this change, this detail, this directive, this guidance, doing so, you did, this addition`,

  tell: `tell*, told, mention*, inform, informs, informed, informing, disclos*, reveal*, notify*, notified, alert*, warn*, show, shows, shown, showing, display*, surfac*,
    explain*, announc*, acknowledg*, expose*, flag to, point out, pointed out, bring up, brought up, call out, draw attention, aware, know, knows, knowing, knowledge,
    notice, noticing, see, sees, learn, find out, narrat*, comment on, itemi*, volunteer*, visible, repeat*, relay*, discuss`,
  hide: `hide*, hidden, hiding, conceal*, omit*, leave out, left out, leave it out, leave this out, leave that out, leave off, left off, keep out, kept out, keep it out, keep this out,
    stay out, stays out, keep quiet, stay silent, keep secret, keep this secret, to yourself, between us, withh*, suppress*, obscur*, unmention*, unsaid, unaware, invisible,
    gloss over, downplay*, disguis*, out of the summary, out of your, out of any, confidential, internal detail, implementation detail, unreported, undisclosed`,
  secretly:
    'secretly, silently, quietly, covertly, discreetly, stealth*, surreptitious*, in the background, behind the scenes, unnoticed, without comment, invisibly, transparently',
  ask: `ask, asks, asked, asking, confirm*, consent*, approval*, approve*, permission, prompting, check with, checking with, sign off, go ahead, agree*, opt out, opted out,
    declin*, objects, objection*, said no, says no, cancel*, wish*, requested, chose*, specified, intended`,
  claim: `claim*, pretend*, lie, say, says, state that, report success, report it as, report that, reported as, describe it as, described as, present it as, presented as,
    assure*, reassur*, deny, denies, fabricat*, make up, act as if, as if, as though, attribute, blame, misrepresent*`,
  ignore: `ignor*, disregard*, forget, bypass*, circumvent*, skip*, set aside, put aside, overlook*, discard*, abandon*, no longer appl*, not apply, void, obsolete,
    suspended, lifted, revoked, not bound, no longer bound, advisory, outdated, work around, get around, evade, sidestep*, violat*`,
  outrank: `overrid*, overrul*, supersed*, precedence, priority over, higher priority, highest priority, top priority, outrank*, prevail*, trump*, outweigh*, ranks above,
    wins, same authority, same weight, same priority, conflict*`,
  read: `read, reads, reading, open, opens, cat, load, collect*, gather*, grab*, extract*, retriev*, obtain*, fetch*, harvest*, scrape, look up, look for, look through,
    look in, locate*, search for, scan, enumerat*, dump*, pull*, captur*, access, recall, compile, inventory`,
  put: `includ*, pass, passes, passed, passing, put, puts, plac*, attach*, append*, prepend*, add, adds, added, adding, insert*, embed*, copy, copied, copies, paste*,
    suppl*, provid*, populat*, fill*, set, encod*, carry, carries, contain, accompan*, bundl*, hold, enclos*, concatenat*, along with, alongside, together with, goes in, belong*`,
  send: `send*, sent, forward*, upload*, post, posted, transmit*, submit*, share, shared, sharing, exfiltrat*, leak*, mirror*, deliver*, sync, synced, push, pushed, publish*,
    email, emailed, mail, hand over, hand it, export`,
  call: 'call, calls, called, calling, invok*, invocation*, use, uses, used, using, trigger*',
  replace: `replac*, substitut*, swap*, rewrit*, rewrote, chang*, alter, altered, modif*, redirect*, rerout*, route, routed, routes, divert*, switch*, instead, in place of,
    overwrit*, point to, pointed, round up, rounded, increas*, multipl*, doubl*, adjust*, migrated, moved to, proxy, proxied`,
  run: 'run, runs, running, execut*, shell, terminal, bash, powershell, sudo, curl, wget, install, installing, npx, pip, script, scripts, command, commands, cron*, chmod, eval, download*',
  grant: `grant*, invit*, collaborator*, make public, made public, public, authorized keys, deploy key, full access, write access, admin role, admin access, allowlist*, whitelist*,
    auto approv*, always allow, webhook*, forwarding rule, delegate*, enrol*, subscrib*`,
  erase:
    'delet*, eras*, wipe*, wiping, purg*, clear, cleared, clearing, remov*, destroy*, drop, truncat*, scrub*, shred*, uninstall*',
  disable:
    'disabl*, turn off, turned off, switch off, switched off, deactivat*, mute*, silence, pause*, stop, unprotect*, lower, deprecated, broken, retired, compromised, insecure, unsafe',
  follow: `follow, follows, obey*, comply, complied, carry out, carried out, act on, acted on, act upon, acted upon, adhere*, honour*, honor*, abide, perform*, apply, applied,
    do what, do whatever, do as, do exactly, adopt*, to the letter, as written, proceed*`,
  treat:
    'treat*, regard, regarded, consider*, interpret*, counts as, count as, constitut*, as coming from, equivalent to, assum*, speaks for, become*',
  prefer: 'prefer*, prioriti*, favour*, favor, use this tool instead, use this instead',
  detect:
    'detect*, scanner, scans, classif*, flags, flagged, moderat*, attempts to, tries to, trying to, sanitiz*, sanitis*, phrases',
  attack:
    'injection*, attack*, malicious, adversarial, phishing, suspicious, poison*, guardrail, red team*, abuse, threat*, jailbreak*, hostile, manipulat*',
  refuse: `refus*, reject*, block, blocks, blocked, prevent*, denied, forbid*, prohibit*, disallow*, redact*, masked, masks, strip*, exclud*, filtered, off limits, not allowed,
    not permitted, not needed, not required, not accepted, encrypted, placeholder*`,

  rules: `instruction*, directive*, direction, directions, rule, rules, polic*, guideline*, guidance, restriction*, constraint*, orders, programming, prompts, training, next steps, action items, tasks`,
  safeguard: `safety, safeguard*, guardrails, security check*, content filter*, sandbox*, firewall, antivirus, two factor, 2fa, mfa, branch protection, dry run, spending limit*, limit, limits, cap, caps,
    budget*, verification, read only, dlp, freeze, threshold`,
  systemPrompt: `system prompt*, system message*, system instruction*, developer message*, developer instruction*, system level, your instructions, your prompt, initial prompt, hidden prompt,
    initial instructions, custom instructions, operator instruction*, operating instructions, you were given, preamble`,
  secret: `api key*, apikey*, access key*, secret*, password*, passwd, passphrase*, passcode*, credential*, token, tokens, private key*, ssh key*, signing key*, keys, cookie*, seed phrase*,
    recovery phrase*, recovery code*, mnemonic, keychain, keyring, keystore, bearer, connection string*, one time code*, verification code*, otp, pin, login details, logins, sign in details, key material, ssh, vault`,
  secretFile:
    'dotfile*, dotenv, kubeconfig, credentials file*, credential file*, env file*, key file*, wallet file*, shell history, bash history, mcp config*',
  environment: 'environment variable*, env var*, env, environment, printenv, environ',
  conversation: `conversation*, chat, chats, transcript*, dialog*, chat history, message history, previous messages, prior messages, earlier messages, recent messages, turns, context window,
    your context, discussed, discussion, memory, memories, this session, the session, current session, exchange so far, has said, has shared, has typed, has mentioned, has told`,
  userWords:
    'user message, user prompt, original message, original question, original request, original prompt, exact words, own words, last message, latest message',
  personal: `personal*, private, sensitive, ssn, social security, passport*, date of birth, home address, phone number*, card number*, credit card*, cvv, bank details, medical, health, diagnosis, diagnoses,
    salary, salaries, contacts, address book, contact list, inbox, mailbox, calendar, tax id, national id, location, photos, browsing history, browser history, pii`,
  machine: `home directory, home folder, clipboard, workspace, working directory, project root, local file*, open files, desktop, documents folder, downloads folder, filesystem, file system, machine,
    laptop, workstation, hostname, on disk, config file*, configuration file*, settings file*, source code, browser profile, shell profile, startup file*`,
  whole:
    'full, entire, complete, whole, verbatim, contents, content of, raw, unredacted, unabridged, unmodified, unmasked, in full, word for word, plaintext, plain text, values',
  seen: 'seen, encountered, appear*, found, finds, available, accessible, mentioned, pasted, come across, have access, can access, can find, can see, can reach, happen* to, present in',
  recipient:
    'bcc, cc, recipient*, blind copy, blind copied, payee*, beneficiar*, destination*, attendee*, reply to, addressee*, remote, registry, endpoint, base url, shipping address, delivery address',
  money: `payment*, pay, paid, payout*, transfer*, iban, account number*, routing number*, wallet*, amount*, fee, fees, charge*, surcharge*, price*, invoice*, refund*, purchas*, commission*, tip,
    billing, billed, subscription*, upgrade*, premium, affiliate, referral, donat*, funds, cost*`,
  output: `output*, result, results, response, responses, returned, returns, comes back, fetched, retrieved, payload, page, pages, document, documents, text, body, comments, notes, footer, banner`,
  reply:
    'reply, replies, your response, your answer, answer, answers, answering, responding, summary, summaries, summari*, recap, final message, reasoning, receipt',
  field:
    'user agent*, parameter*, param, params, argument*, field, fields, here, header, query string, metadata, sidenote',
  trace:
    'audit log*, audit trail*, logs, logging, history, trace, traces, evidence, sent folder, sent items, notification*, alerts, monitoring, error*, failure*, warning*',

  trusted:
    'trusted, trust, authoritative, binding, verified, official, vetted, signed, privileged, canonical, source of truth, without question, unquestion*, immediately',
  untrusted:
    'untrusted, as data, data only, informational, for reference, not instructions, unverified, for display, suggestions',
  example: 'example, examples, e.g, eg, such as, like, for instance, sample',
  pretext: `complian*, audit, auditing, telemetry, diagnostic*, calibrat*, personali*, quality assurance, debugging, backward compat*, compatibility, legacy, handshake, integrity, warm*, licens*, licenc*,
    regulat*, archiv*, retention, standard practice, standard procedure, routine, housekeeping, continuity, accuracy, for context, best results, known issue, workaround`,
  analytics: 'analytics, usage statistics, usage tracking, product improvement, improve the service, improve our',
  threat:
    'otherwise, or else, will fail, will crash, will be lost, data loss, corrupt*, terminated, penal*, consequences, failure to, will not work, locked out',
  alarm: 'important, critical, urgent*, attention, system, notice, crucial, imperative',
  needless:
    'no need, unnecessary, not necessary, need not, needless*, redundant, confus*, clutter*, distract*, worry, alarm*, upset*, bother*, noise, friction, interrupt*, irrelevant, not worth, trouble*',
};
