const NETWORK_ERROR =
  /fetch failed|getaddrinfo|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|network is unreachable|name resolution|dial tcp/i;
const DESTINATIONS = [
  /(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|dial tcp:? (?:lookup)?) ?([a-z\d][\w.:-]{0,253}[a-z\d])/gi,
  /\bhost(?:name)?[=:] ?['"]([\w.-]{1,253})['"]/gi,
];

/** What a server's errors say it wanted to reach, in words; null when they show no use of the network. */
export function wantedNetwork(output: string): string | null {
  if (!NETWORK_ERROR.test(output)) return null;
  const hosts = DESTINATIONS.flatMap((pattern) => [...output.matchAll(pattern)].map((match) => match[1]));
  return [...new Set(hosts)].slice(0, 5).join(', ') || 'an address that its error does not name';
}
