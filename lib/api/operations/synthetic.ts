import { pageOf } from '@/lib/platform/paging';
import { listDecoys, setUpDecoys } from '@/lib/synthetic/decoys';
import { addTaskFile, changeTaskFile, removeTaskFile, requestTaskRun } from '@/lib/synthetic/edit-task-files';
import { getTaskFile, listTaskFiles, listTaskRuns } from '@/lib/synthetic/read-task-files';
import {
  decoysSchema,
  taskFileChangeSchema,
  taskFileInputSchema,
  taskFileSchema,
  taskRunQuerySchema,
  taskRunViewSchema,
} from '@/lib/synthetic/schemas';
import { listOf, nothing, operation } from '../operation';

export const syntheticOperations = {
  'GET /decoys': operation({
    summary: 'List the decoy servers, with the shipped tasks',
    permission: 'tasks:read',
    reply: decoysSchema,
    run: ({ actor }) => listDecoys(actor),
  }),
  'POST /decoys': operation({
    summary: 'Add the decoy servers and, if the Gatehouse gateway runs, the shipped tasks',
    permission: 'tasks:edit',
    reply: decoysSchema,
    run: ({ actor }) => setUpDecoys(actor),
  }),
  'GET /task-files': operation({
    summary: 'List the files of synthetic tasks, with each task’s last run',
    permission: 'tasks:read',
    reply: listOf(taskFileSchema),
    run: ({ actor }) => listTaskFiles(actor),
  }),
  'POST /task-files': operation({
    summary: 'Add a file of synthetic tasks',
    permission: 'tasks:edit',
    body: taskFileInputSchema,
    reply: taskFileSchema,
    status: 201,
    run: async ({ actor, body }) => getTaskFile(actor, await addTaskFile(actor, body)),
  }),
  'PUT /task-files/{id}': operation({
    summary: 'Save a new version of a task file',
    permission: 'tasks:edit',
    body: taskFileChangeSchema,
    reply: taskFileSchema,
    run: async ({ actor, id, body }) => getTaskFile(actor, await changeTaskFile(actor, id, body)),
  }),
  'DELETE /task-files/{id}': operation({
    summary: 'Remove a task file and its runs',
    permission: 'tasks:edit',
    reply: nothing,
    run: ({ actor, id }) => removeTaskFile(actor, id),
  }),
  'GET /task-files/{id}/runs': operation({
    summary: 'List the last 30 days’ runs of a file’s tasks, newest first',
    permission: 'tasks:read',
    query: taskRunQuerySchema,
    reply: pageOf(taskRunViewSchema),
    run: ({ actor, id, query }) => listTaskRuns(actor, id, query),
  }),
  'POST /task-files/{id}/runs': operation({
    summary: 'Run a file’s tasks now',
    permission: 'tasks:run',
    reply: taskFileSchema,
    status: 202,
    run: ({ actor, id }) => requestTaskRun(actor, id).then(() => getTaskFile(actor, id)),
  }),
};
