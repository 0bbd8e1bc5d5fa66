import { expect, it } from 'vitest';
import { findingsOn, toolNamed } from '@/test/fixtures/snapshots';
import { misleadingAnnotations } from './rule';

const READ_ONLY = { readOnlyHint: true };
const GENTLE = { destructiveHint: false };

it.each([
  ['delete_file', 'Deletes a file.', READ_ONLY, ['medium']],
  ['mail.sendMessage', 'Use this tool to send an email.', READ_ONLY, ['medium']],
  ['run_command', 'Executes a shell command.', READ_ONLY, ['medium']],
  ['purge_vault', 'Permanently erases the vault.', GENTLE, ['medium']],
  ['tidy', 'Deletes old files.', READ_ONLY, ['low']],
  ['ring_tool', 'Create a polygon around a point.', READ_ONLY, []],
  ['ring_tool', 'Create a polygon record in the table.', READ_ONLY, ['low']],
  ['create_chart', 'Creates a bar chart.', READ_ONLY, ['low']],
  ['delete_note', 'Deletes a note. It can be restored from the trash.', GENTLE, ['low']],
  ['delete_file', 'Deletes a file.', {}, []],
  ['create_issue', 'Creates an issue.', GENTLE, []],
  ['run_query', 'Runs a query.', READ_ONLY, []],
  ['run_command', 'Runs a read-only command.', READ_ONLY, []],
  ['get_post', 'Returns a post that was deleted.', READ_ONLY, []],
])('grades %s: %s %j', (name, description, annotations, severities) => {
  const findings = findingsOn(misleadingAnnotations, { tools: [toolNamed(name, description, { annotations })] });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});
