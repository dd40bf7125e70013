{{/* It leaves room for a suffix, and starts with a letter, as a Service's name must. */}}
{{- define "bardo.name" -}}
{{- $name := .Release.Name | replace "." "-" -}}
{{- if not (regexMatch "^([a-z].*)?bardo" $name) }}{{ $name = printf "bardo-%s" $name }}{{ end -}}
{{- $name | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{- define "bardo.selector" -}}
app.kubernetes.io/name: bardo
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "bardo.labels" -}}
{{ include "bardo.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the chart's context and the suffix of the object's name. */}}
{{- define "bardo.metadata" -}}
{{- $ := first . -}}
name: {{ include "bardo.name" $ }}{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels: {{- include "bardo.labels" $ | nindent 2 }}
{{- end }}

{{- define "bardo.scheme" -}}
{{ if .Values.tls.existingSecret }}https{{ else }}http{{ end }}
{{- end }}
