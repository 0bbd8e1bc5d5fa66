image:
  # Build it from the Dockerfile and push it to your own registry.
  repository: registry.example.test/gatehouse
  # The chart's appVersion if empty.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# The address that people type. The default suits `kubectl port-forward`.
url: http://127.0.0.1:3000

# A Secret that you create, with DATABASE_URL and GATEHOUSE_KEY. Its other entries, such as REDIS_URL, are settings too.
existingSecret: gatehouse

# For every pod, in the form that a container or a pod takes them.
env: []
envFrom: []
volumes: []
volumeMounts: []

# Gives workers and gateways what the sandbox needs: Kubernetes 1.33 or newer, and a namespace that allows unconfined
# pods. Without it every pod meets the "restricted" standard, and no local server is run.
sandbox:
  enabled: true
  # To name profiles of your own: { type: Localhost, localhostProfile: NAME }.
  seccompProfile: { type: Unconfined }
  appArmorProfile: { type: Unconfined }

# Each role also takes env, envFrom, podAnnotations, nodeSelector, tolerations and affinity.
web:
  replicas: 1
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 1536Mi }
  dataSize: 5Gi

worker:
  replicas: 2
  # A sandboxed server may take 1 GB, and an install script 3 GB. A worker runs one for each processor, up to 8.
  resources:
    requests: { cpu: '1', memory: 2Gi }
    limits: { cpu: '2', memory: 6Gi }
  # Its cache of packages and images.
  dataSize: 20Gi

gateway:
  enabled: true
  # The address that clients and workers use. Its Service's if empty.
  url: ''
  # Sessions stay in one process, so more need a proxy that keeps each Authorization value on one pod.
  replicas: 1
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 4Gi }
  dataSize: 20Gi

sweep:
  enabled: true
  schedule: 0 * * * *
  deadlineSeconds: 3300
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  dataSize: 1Gi

# Routes the hosts of `url` and `gateway.url`.
ingress:
  enabled: false
  className: ''
  annotations: {}
  tls: []

networkPolicy:
  enabled: true
  # Who may reach the portal and the gateway besides this release's pods: your ingress controller, Prometheus, clients.
  from: []
  # Audits go wherever servers and registries are, so this leaves out only link-local and cloud metadata addresses.
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
        - ipBlock: { cidr: '::/0', except: ['fe80::/10', 'fd00:ec2::254/128'] }
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
