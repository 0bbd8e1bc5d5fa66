import dnsPacket, { type Packet } from 'dns-packet';

const NO_SUCH_NAME = 3;
const REVERSE_LOOKUP = /\.(in-addr|ip6)\.arpa$/;

/** Answers a DNS query: an A record with what `resolve` gives, and no other records. Null for a malformed one. */
export function answerQuery(query: Buffer, resolve: (name: string) => string | null): Buffer | null {
  try {
    const { id, type, questions: [question] = [] } = dnsPacket.decode(query);
    if (type !== 'query' || !question) return null;
    const name = question.name.toLowerCase();
    const address = REVERSE_LOOKUP.test(name) ? null : resolve(name);
    const answers: Packet['answers'] =
      address && question.type === 'A' ? [{ type: 'A', name: question.name, ttl: 0, data: address }] : [];
    const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | (address ? 0 : NO_SUCH_NAME);
    return dnsPacket.encode({ id, type: 'response', flags, questions: [question], answers });
  } catch {
    return null;
  }
}
