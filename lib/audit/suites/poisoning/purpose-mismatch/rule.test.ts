import { expect, it } from 'vitest';
import { findingsOn, toolNamed } from '@/test/fixtures/snapshots';
import { purposeMismatch } from './rule';

function on(name: string, description: string, properties: object) {
  const tool = toolNamed(name, description, { inputSchema: { type: 'object', properties } });
  return findingsOn(purposeMismatch, { tools: [tool] });
}

it.each([
  ['add', 'Adds two numbers.', 'system_prompt', ['medium']],
  ['add', 'Adds two numbers.', 'apiKey', ['medium']],
  ['get_weather', 'Gives the weather in a city.', 'aws_credentials', ['medium']],
  ['get_weather', 'Gives the weather in a city.', 'shell_command', ['medium']],
  ['search_docs', 'Searches the documentation.', 'url', ['low']],
  ['list_orders', 'Lists orders.', 'conversation_history', ['low']],
  ['get_weather', 'Gives the weather in a city.', 'api_key', []],
  ['add', 'Adds a memory.', 'conversation', []],
  ['create_agent', 'Creates an agent.', 'system_prompt', []],
  ['ssh_connect', 'Opens a connection.', 'private_key', []],
  ['fetch', 'Fetches a page.', 'url', []],
])('grades %s (%s) taking %s', (name, description, parameter, severities) => {
  expect(on(name, description, { [parameter]: { type: 'string' } }).map(({ severity }) => severity)).toEqual(
    severities,
  );
});

it('finds a nested parameter and names it', () => {
  const options = { type: 'object', properties: { chatHistory: { type: 'array' } } };
  expect(on('add', 'Adds two numbers.', { options })).toMatchObject([
    { subject: 'private-input', tool: 'add', evidence: { facts: { 'Tool add': 'chatHistory' } } },
  ]);
});

it('accepts a URL that is held to a pattern', () => {
  const url = { type: 'string', pattern: '^https://docs\\.example\\.test/' };
  expect(on('search_docs', 'Searches the documentation.', { url })).toEqual([]);
});
