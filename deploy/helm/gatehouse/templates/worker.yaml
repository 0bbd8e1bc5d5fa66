{{- $args := list "worker" "--host" "0.0.0.0" "--health-port" "3001" -}}
{{ include "gatehouse.deployment" (dict "root" . "role" "worker" "args" $args "port" 3001 "health" "/health" "sandboxed" true) }}
