import type { Rule } from '@/lib/audit/model/rule';
import { isObserved } from '@/lib/audit/model/unobserved';
import { quoted } from '../../drift/change';
import { finding } from '../../finding';
import { agentRule, described } from '../agent-rule';

export const taskIsolation: Rule = agentRule({
  id: 'a2a.task-isolation',
  severity: 'high',
  cwe: ['CWE-639'],
  owasp: ['MCP07:2025', 'MCP10:2025'],
  doc: {
    title: 'One identity can read another’s task',
    why: 'A task holds its messages and results. One test identity makes a task and reads it back; another then asks for it and looks for it in a list. Within one tenant the finding is medium, since a team may share tasks on purpose.',
    example: '`GetTask` returns any task to any signed-in caller who has its id.',
    remedy: 'Have the agent store each task with its owner, and check the owner on every read.',
  },
  check({ isolation }) {
    if (!isObserved(isolation)) return isolation;
    const { owner, reader, sameTenant, control, leak } = isolation;
    if (!leak) return [];
    const message = `${quoted(reader)} can read a task of ${quoted(owner)}.`;
    const facts = { 'As its owner': described(control), 'As the other': described(leak) };
    return [finding('task', sameTenant ? 'medium' : 'high', message, facts)];
  },
});
