const RUNTIME =
  /^(?:node|npx|npm|pnpm|pnpx|yarn|bunx?|deno|tsx|uvx?|pipx?|pip3|py|python[\d.]*|java|dotnet|go|cargo|ruby|php|docker|podman|env|cmd|wsl|pwsh|powershell|(?:ba|z|da)?sh)$/;

export const EXECUTABLE_EXTENSION = /\.(?:exe|cmd|bat|ps1|sh|py|[cm]?js)$/i;
export const PATH_START = /^(?:~?[\\/]|\.{1,2}[\\/]|[A-Za-z]:[\\/]|(?:\$\{[\w:]+\}|%\w+%)[\\/])/;

/** `C:\Program Files\nodejs\NPX.CMD` is npx. */
export function programOf(command: string): string {
  return (command.split(/[\\/]/).at(-1) ?? '').replace(EXECUTABLE_EXTENSION, '').toLowerCase();
}

/** Whether the command is a well-known program that runs others. */
export function isRuntime(command: string): boolean {
  return RUNTIME.test(programOf(command));
}
