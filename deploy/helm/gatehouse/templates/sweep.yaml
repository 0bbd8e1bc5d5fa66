{{- if .Values.sweep.enabled -}}
{{- $sweep := dict "root" . "role" "sweep" "args" (list "sweep" "--no-work") -}}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "gatehouse.metadata" $sweep | nindent 2 }}
spec:
  schedule: {{ .Values.sweep.schedule | quote }}
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 1800
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: {{ int .Values.sweep.deadlineSeconds }}
      template: {{- include "gatehouse.pod" $sweep | nindent 8 }}
{{- end }}
