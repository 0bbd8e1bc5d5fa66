export const REGISTRY_KINDS = ['mcp-registry', 'contextforge', 'toolhive', 'docker'] as const;
export type RegistryKind = (typeof REGISTRY_KINDS)[number];

export const REGISTRY_TEXT: Record<RegistryKind, { label: string; address: string }> = {
  'mcp-registry': { label: 'MCP Registry API', address: 'Its base address, under which it serves /v0.1/servers.' },
  contextforge: { label: 'ContextForge', address: 'Its base address. Its gateways, the real upstreams, are read.' },
  toolhive: { label: 'ToolHive', address: 'The address of its API, for the workloads; or of one of its registries.' },
  docker: { label: 'Docker catalogue', address: 'The address of the catalogue file, in YAML or JSON.' },
};
