{{- $args := list "start" "--host" "0.0.0.0" "--port" "3000" "--no-worker" "--no-gateway" -}}
{{- /* /api/health fails with the database, which restarting the portal would not mend. */ -}}
{{- $web := dict "root" . "role" "web" "args" $args "port" 3000 "health" "/api/health" "alive" "/icon.svg" -}}
{{ include "gatehouse.deployment" $web }}
---
{{ include "gatehouse.service" $web }}
