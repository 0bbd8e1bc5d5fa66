{{- if .Values.ingress.enabled -}}
{{- $hosts := dict "web" (urlParse .Values.url).hostname -}}
{{- if and .Values.gateway.enabled .Values.gateway.url -}}
{{- $_ := set $hosts "gateway" (urlParse .Values.gateway.url).hostname -}}
{{- end -}}
{{- if or (regexMatch "^[0-9.]+$|:" $hosts.web) (eq $hosts.web (get $hosts "gateway")) -}}
{{- fail "An ingress routes by name. Give url a host name, and gateway.url another." -}}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "gatehouse.metadata" (dict "root" . "role" "ingress") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tls }}
  tls: {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range $role, $host := $hosts }}
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "gatehouse.name" $ }}-{{ $role }}
                port: { name: http }
    {{- end }}
{{- end }}
