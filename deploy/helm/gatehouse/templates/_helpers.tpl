{{/* Short enough for a role's suffix and a CronJob's own. */}}
{{- define "gatehouse.name" -}}
{{- ternary .Release.Name (printf "%s-gatehouse" .Release.Name) (contains "gatehouse" .Release.Name) | trunc 44 | trimSuffix "-" -}}
{{- end -}}

{{- define "gatehouse.selector" -}}
app.kubernetes.io/name: gatehouse
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The templates below take a dict with `root` and `role`. */}}
{{- define "gatehouse.roleSelector" -}}
{{ include "gatehouse.selector" .root }}
app.kubernetes.io/component: {{ .role }}
{{- end -}}

{{- define "gatehouse.metadata" -}}
name: {{ include "gatehouse.name" .root }}-{{ .role }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "gatehouse.roleSelector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end -}}

{{/* Also takes `args`, and may take `sandboxed`, and a `port` with the `health` path on it. */}}
{{- define "gatehouse.pod" -}}
{{- $all := .root.Values -}}
{{- $own := index $all .role -}}
{{- $sandboxed := and .sandboxed $all.sandbox.enabled -}}
metadata:
  labels:
    {{- include "gatehouse.roleSelector" . | nindent 4 }}
  {{- with $own.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  restartPolicy: {{ if .port }}Always{{ else }}Never{{ end }}
  automountServiceAccountToken: false
  {{- /* The gateway's Service would otherwise set GATEHOUSE_GATEWAY_PORT to a tcp:// address. */}}
  enableServiceLinks: false
  {{- if $sandboxed }}
  hostUsers: false
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    seccompProfile: { type: RuntimeDefault }
  {{- with $all.image.pullSecrets }}
  imagePullSecrets: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with pick $own "nodeSelector" "tolerations" "affinity" }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  containers:
    - name: {{ .role }}
      image: {{ printf "%s:%s" $all.image.repository (toString ($all.image.tag | default .root.Chart.AppVersion)) | quote }}
      imagePullPolicy: {{ $all.image.pullPolicy }}
      args: {{ toJson .args }}
      envFrom:
        - secretRef: { name: {{ $all.existingSecret | quote }} }
        {{- with concat $all.envFrom ($own.envFrom | default list) }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      env:
        {{- /* Named, so that a pod without them does not start, instead of making a database and a key of its own. */}}
        {{- range list "DATABASE_URL" "GATEHOUSE_KEY" }}
        - name: {{ . }}
          valueFrom:
            secretKeyRef: { name: {{ $all.existingSecret | quote }}, key: {{ . }} }
        {{- end }}
        - name: GATEHOUSE_URL
          value: {{ $all.url | quote }}
        {{- if $all.gateway.enabled }}
        - name: GATEHOUSE_GATEWAY_URL
          value: {{ $all.gateway.url | default (printf "http://%s-gateway.%s.svc:3737" (include "gatehouse.name" .root) .root.Release.Namespace) | quote }}
        {{- end }}
        {{- with concat $all.env ($own.env | default list) }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- if .port }}
      ports:
        - { name: http, containerPort: {{ .port }} }
      startupProbe:
        httpGet: { path: {{ .health }}, port: http }
        periodSeconds: 5
        timeoutSeconds: 5
        failureThreshold: 120
      readinessProbe:
        httpGet: { path: {{ .health }}, port: http }
        timeoutSeconds: 5
      livenessProbe:
        httpGet: { path: {{ .alive | default .health }}, port: http }
        timeoutSeconds: 10
        failureThreshold: 6
      {{- end }}
      resources: {{- toYaml $own.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
        {{- if $sandboxed }}
        procMount: Unmasked
        {{- toYaml (pick $all.sandbox "seccompProfile" "appArmorProfile") | nindent 8 }}
        {{- end }}
      volumeMounts:
        - { name: data, mountPath: /data }
        - { name: tmp, mountPath: /tmp }
        {{- with $all.volumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: data
      emptyDir: { sizeLimit: {{ $own.dataSize }} }
    - name: tmp
      emptyDir: {}
    {{- with $all.volumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end -}}

{{- define "gatehouse.deployment" -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "gatehouse.metadata" . | nindent 2 }}
spec:
  replicas: {{ (index .root.Values .role).replicas }}
  selector:
    matchLabels: {{- include "gatehouse.roleSelector" . | nindent 6 }}
  template: {{- include "gatehouse.pod" . | nindent 4 }}
{{- end -}}

{{- define "gatehouse.service" -}}
apiVersion: v1
kind: Service
metadata: {{- include "gatehouse.metadata" . | nindent 2 }}
spec:
  selector: {{- include "gatehouse.roleSelector" . | nindent 4 }}
  ports:
    - { name: http, port: {{ .port }}, targetPort: http }
{{- end -}}
