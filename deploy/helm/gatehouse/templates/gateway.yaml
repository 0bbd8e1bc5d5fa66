{{- if .Values.gateway.enabled -}}
{{- $args := list "gateway" "--host" "0.0.0.0" "--port" "3737" -}}
{{- $gateway := dict "root" . "role" "gateway" "args" $args "port" 3737 "health" "/health" "sandboxed" true -}}
{{ include "gatehouse.deployment" $gateway }}
---
{{ include "gatehouse.service" $gateway }}
{{- end }}
