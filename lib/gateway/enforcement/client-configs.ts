export const TOKEN_VARIABLE = 'GATEHOUSE_GATEWAY_TOKEN';

export interface ClientConfig {
  client: string;
  /** Where it goes. */
  file: string;
  /** How the client gets the token. */
  hint: string;
  text: string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);
const bearer = (reference: string): object => ({ Authorization: `Bearer ${reference}` });

/** None holds a token, so each can be committed or passed round. */
export function clientConfigs(serverName: string, url: string): ClientConfig[] {
  // Clients build tool names from it, and take few signs there.
  const name = serverName.replace(/[^\w-]+/g, '-');
  const fromEnvironment = `Set ${TOKEN_VARIABLE} in the environment that starts it.`;
  const inputId = 'gatehouse-gateway-token';
  const bridge = ['-y', 'mcp-remote', url, '--header', 'Authorization:${AUTHORIZATION}'];
  return [
    {
      client: 'Claude Code',
      file: '.mcp.json',
      hint: fromEnvironment,
      text: json({ mcpServers: { [name]: { type: 'http', url, headers: bearer(`\${${TOKEN_VARIABLE}}`) } } }),
    },
    {
      client: 'Claude Desktop',
      file: 'claude_desktop_config.json',
      hint: 'It starts only local programs, so mcp-remote bridges to the gateway. Put your token in the env block.',
      text: json({
        mcpServers: {
          [name]: {
            command: 'npx',
            args: url.startsWith('http:') ? [...bridge, '--allow-http'] : bridge,
            env: { AUTHORIZATION: 'Bearer <your gateway token>' },
          },
        },
      }),
    },
    {
      client: 'VS Code',
      file: '.vscode/mcp.json',
      hint: 'It asks for the token once, and keeps it in its secret store.',
      text: json({
        inputs: [{ type: 'promptString', id: inputId, description: 'Gatehouse gateway token', password: true }],
        servers: { [name]: { type: 'http', url, headers: bearer(`\${input:${inputId}}`) } },
      }),
    },
    {
      client: 'Cursor',
      file: '.cursor/mcp.json',
      hint: fromEnvironment,
      text: json({ mcpServers: { [name]: { url, headers: bearer(`\${env:${TOKEN_VARIABLE}}`) } } }),
    },
    {
      client: 'Codex',
      file: '~/.codex/config.toml',
      hint: fromEnvironment,
      text: `[mcp_servers.${name}]\nurl = ${JSON.stringify(url)}\nbearer_token_env_var = "${TOKEN_VARIABLE}"`,
    },
  ];
}
