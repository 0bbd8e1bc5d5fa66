import { matrixRule } from '../matrix-rule';

export const privilegeEscalation = matrixRule({
  id: 'auth.privilege-escalation',
  version: 1,
  severity: 'high',
  cwe: ['CWE-862'],
  owasp: ['MCP02:2025', 'MCP07:2025'],
  doc: {
    title: 'A lower role reaches an administrator’s tool',
    why: 'Hiding a tool from the list does not stop a call to it. An identity whose role is not among those allowed called the tool, and got the same answer as one whose role is.',
    example: 'A member calls `list_members`, which is meant for administrators.',
    remedy: 'Check the caller’s role in each call, not only when listing.',
  },
  guard: 'role',
  lack: 'no tool’s case leaves out an identity of another role',
  message: (who, what) => `The role of ${who} does not allow ${what}, which answered all the same.`,
});
