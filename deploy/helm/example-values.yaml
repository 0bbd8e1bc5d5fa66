# An installation behind an ingress, with single sign-on settings from a Secret of their own.
image:
  repository: registry.example.test/gatehouse
url: https://gatehouse.example.test
gateway:
  url: https://mcp.example.test
env:
  - { name: GATEHOUSE_LOG_LEVEL, value: warn }
web:
  replicas: 2
  envFrom:
    - secretRef: { name: gatehouse-oidc }
worker:
  replicas: 4
  nodeSelector: { example.test/pool: sandbox }
ingress:
  enabled: true
  tls:
    - { secretName: gatehouse-tls, hosts: [gatehouse.example.test, mcp.example.test] }
networkPolicy:
  from:
    - namespaceSelector:
        matchExpressions:
          - { key: kubernetes.io/metadata.name, operator: In, values: [ingress, monitoring] }
