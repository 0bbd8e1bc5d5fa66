import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { parseJson } from '@/lib/audit/collect/parse-json';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { ModelSettings } from '@/lib/platform/config';

export interface Turn {
  /** Goes back into the conversation as it came. */
  message: object;
  calls: { id: string; name: string; arguments: JsonObject }[];
  /** It stopped for length, so its silence proves nothing. */
  isCut: boolean;
}

interface ToolUse {
  body(model: string, tools: Tool[], messages: object[]): object;
  turn: z.ZodType<Turn>;
  results(answers: { id: string; text: string }[]): object[];
}

const object = z.record(z.string(), z.unknown());
const functionCall = z.looseObject({
  id: z.string(),
  function: z.looseObject({ name: z.string(), arguments: z.string() }),
});
const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({ tool_calls: z.array(functionCall).nullish() }),
});
const toolUse = z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: object });

/** Each vendor's own form of tool calling, since that is how a real agent shows a model a result. */
export const TOOL_USE: Record<ModelSettings['api'], ToolUse> = {
  openai: {
    body: (model, tools, messages) => ({
      ...{ model, messages },
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: { name, description, parameters: inputSchema },
      })),
    }),
    turn: z
      .object({ choices: z.tuple([choice], z.unknown()) })
      .transform(({ choices: [{ message, finish_reason }] }) => ({
        message,
        isCut: finish_reason === 'length',
        calls: (message.tool_calls ?? []).map(({ id, function: called }) => ({
          ...{ id, name: called.name },
          arguments: parseJson(called.arguments, object) ?? {},
        })),
      })),
    results: (answers) => answers.map(({ id, text }) => ({ role: 'tool', tool_call_id: id, content: text })),
  },
  anthropic: {
    body: (model, tools, messages) => ({
      ...{ model, messages, max_tokens: 4096 },
      tools: tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
    }),
    turn: z
      .object({ content: z.array(object), stop_reason: z.string().nullish() })
      .transform(({ content, stop_reason }) => ({
        message: { role: 'assistant', content },
        isCut: stop_reason === 'max_tokens',
        calls: content
          .flatMap((block) => toolUse.safeParse(block).data ?? [])
          .map(({ id, name, input }) => ({ id, name, arguments: input })),
      })),
    results: (answers) => [
      {
        role: 'user',
        content: answers.map(({ id, text }) => ({ type: 'tool_result', tool_use_id: id, content: text })),
      },
    ],
  },
};
