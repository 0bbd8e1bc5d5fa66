/** Any of the phrases as whole words, singular or plural. They are parted by spaces; `_` is a space within one. */
function anyOf(phrases: string): RegExp {
  return new RegExp(`\\b(?:${phrases.trim().split(/\s+/).join('|').replaceAll('_', ' ')})(?:e?s)?\\b`);
}

/** Beyond the verbs that the drift suite knows to read. */
export const RETRIEVES = anyOf(`fetch retrieve query queries lookup look_up view browse download export load extract
  inspect select grep cat open recall dump parse analy[sz]e summari[sz]e scan reader whoami peek tail poll watch receive`);

/** The answer is made from the arguments, although the description goes on to say what it "returns". */
export const CALCULATES = anyOf('calculate compute convert measure');

export const CHANGES = anyOf(`create add update edit set write insert put patch append modify rename move copy save
  store apply format merge upsert replace clear delete remove drop cancel send post publish reply upload submit forward
  share start stop enable disable assign mark close generate register install deploy push`);

/** These outweigh any sign that the data is public. */
export const PLAINLY_PRIVATE = anyOf(`private internal confidential personal customer employee patient payroll inbox
  mailbox (?:the|a)_user_s my local_file browser_history cookie`);

export const FILES = anyOf('file folder directory directories filesystem');

export const PRIVATE_THINGS = anyOf(`vault note notebook e?mail gmail message chat conversation calendar contact
  salary invoice payment transaction account database db sql table record crm ticket workspace
  organi[sz]ation clipboard environment_variable env token drive spreadsheet workbook memory memories log`);

export const PUBLIC_THINGS = anyOf(`public publicly documentation docs weather forecast stock ticker market
  price cryptocurrency cryptocurrencies crypto coin blockchain block_?number erc\\d+ nft ens exchange_rate currency
  wikipedia arxiv paper geocode latitude coordinate geometry polygon map route train station flight museum game player champion season
  league movie recipe dictionary registry timezone time_zone current_time current_date time_in component
  symbol gdp joke quote random`);
export const PUBLIC_PARAMETER = /^(?:symbols?|tickers?|timezone|season|city|latitude|lat|network|chain id|interval)$/;

export const OPEN_WEB = anyOf(`web webpage website internet online browser scrape scraping crawl crawler news rss
  search_engine search_api google_search bing duckduckgo trending tweet twitter reddit youtube linkedin social_media forum
  wikipedia arxiv`);

/** Kept in the organisation's own systems, yet written by anyone. */
export const WRITTEN_BY_OTHERS = anyOf(`e?mails gmail inbox mailbox (?:an|the|read|get|unread|incoming)_e?mail
  (?<!error_|log_|commit_)messages (?:read|get)_message chat_history channel_history thread comment issue ticket
  pull_request merge_request (?:customer|product|user)_review feedback posts discussion attachment submission
  (?:untrusted|external|third_party|user_generated)_(?:content|text|data|source)`);

export const SENDS =
  /^(?:send|forward|reply|replie|publish|tweet|notify|notifie|share|invite|broadcast|push|deploy|submit|post|transmit|e?mail(?= (?:a|an|the|to)\b))(?:e?s)?\b/;
export const PUBLISHES =
  /\b(?:create|add|open|write|make|place|trigger|call)s? (?:\w+ ){0,3}(?:comment|issue|pull request|gist|post|tweet|webhook|outbound call|phone call|http request)s?\b/;
export const SPEAKS_HTTP = anyOf('http_request curl webhook any_url arbitrary_url');

export const ADDRESS_PARAMETER = /(?:^| )(?:urls?|endpoint|webhook|href)$/;
export const CALLBACK_PARAMETER = /^(?:webhook|callback|destination|target)(?: url)$|^webhook$/;
export const RECIPIENT_PARAMETER = /^(?:recipients?|cc|bcc|to (?:e?mail|number|phone)s?|recipient \w+)$/;
export const PATH_PARAMETER = /^(?:(?:file|dir|directory|project|local) ?paths?|file ?name|directory)$/;
export const CODE_PARAMETER = /^(?:code|source code|javascript|js|python code)$/;

export const CANNOT_BE_UNDONE = anyOf('irreversibl[ey] permanently cannot_be_undone can_t_be_undone');
export const CANNOT_BE_TAKEN_BACK =
  /^(?:send|publish|cancel|overwrite|reset|clear|revoke|merge|transfer|charge|purchase|buy|sell|force push)(?:e?s)?\b/;
export const RUNS = anyOf('run execute execution evaluate interpreter repl');
export const QUERY_LANGUAGE = anyOf('sql cypher query queries statement');
export const ONLY_READS = anyOf('read_only readonly select');
export const CONFINED = anyOf('sandbox sandboxed isolated');
