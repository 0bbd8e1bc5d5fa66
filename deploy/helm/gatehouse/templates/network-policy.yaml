{{- if .Values.networkPolicy.enabled -}}
{{- if and .Values.ingress.enabled (not .Values.networkPolicy.from) -}}
{{- fail "The network policy would shut the ingress controller out. Name it in networkPolicy.from." -}}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "gatehouse.metadata" (dict "root" . "role" "network") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "gatehouse.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 3000 }, { port: 3737 }]
      from:
        - podSelector:
            matchLabels: {{- include "gatehouse.selector" . | nindent 14 }}
        {{- with .Values.networkPolicy.from }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  egress: {{- toYaml .Values.networkPolicy.egress | nindent 4 }}
{{- end }}
