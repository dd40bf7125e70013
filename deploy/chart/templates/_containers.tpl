{{/* What every container has. */}}
{{- define "bardo.container" -}}
{{- with .Values.image -}}
{{- $version := .digest | empty | ternary (printf ":%s" (.tag | default $.Chart.AppVersion)) (printf "@%s" .digest) -}}
image: {{ print .repository $version | quote }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
resources: {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "bardo.initContainers" -}}
# Anyone may write to an emptyDir, and Bardo loads machine code from no such folder.
- name: cache
  {{- include "bardo.container" . | nindent 2 }}
  args: [make-private-folder, /cache/private]
  volumeMounts:
    - {name: cache, mountPath: /cache}
{{- range $index, $mod := .Values.mods.pull }}
- name: pull-{{ $index }}
  {{- include "bardo.container" $ | nindent 2 }}
  args:
    - pull
    - {{ .reference | quote }}
    - --output=/pulled/{{ .file }}
    {{- range .keys }}
    - {{ printf "--key=%s" . | quote }}
    {{- end }}
    {{- with .name }}
    - {{ printf "--name=%s" . | quote }}
    {{- end }}
    {{- if $.Values.mods.pullCaSecret }}
    - --ca-file=/etc/bardo/registry-ca/ca.crt
    {{- end }}
  env:
    {{- if $.Values.mods.pullSecret }}
    - {name: DOCKER_CONFIG, value: /etc/bardo/registry}
    {{- end }}
    {{- with $.Values.extraEnv }}{{ toYaml . | nindent 4 }}{{ end }}
  volumeMounts:
    - {name: pulled, mountPath: /pulled}
    {{- if $.Values.mods.pullSecret }}
    - {name: registry, mountPath: /etc/bardo/registry, readOnly: true}
    {{- end }}
    {{- if $.Values.mods.pullCaSecret }}
    - {name: registry-ca, mountPath: /etc/bardo/registry-ca, readOnly: true}
    {{- end }}
{{- end }}
{{- end }}

{{- define "bardo.server" -}}
{{- $own := include "bardo.name" . -}}
{{- $scheme := include "bardo.scheme" . | upper -}}
name: bardo
{{ include "bardo.container" . }}
args:
  - serve
  - --json
  - {{ printf "--listen=%s:%d" .Values.listen.host (int .Values.listen.port) | quote }}
  - --lease-seconds={{ .Values.leaseSeconds }}
  - --drain-seconds={{ .Values.drainSeconds }}
  - --revoked-tokens-file=/etc/bardo/revoked/tokens
  - --mods-dir=/etc/bardo/worlds
  {{- if .Values.worlds }}
  - --worlds=/etc/bardo/worlds
  - --replace-worlds
  {{- end }}
  {{- if .Values.tls.existingSecret }}
  - --tls-cert=/etc/bardo/tls/tls.crt
  - --tls-key=/etc/bardo/tls/tls.key
  {{- end }}
  {{- with .Values.extraArgs }}{{ toYaml . | nindent 2 }}{{ end }}
env:
  - name: BARDO_NODE_NAME
    valueFrom: {fieldRef: {fieldPath: metadata.name}}
  - name: BARDO_ADVERTISE
    valueFrom: {fieldRef: {fieldPath: status.podIP}}
  {{- with .Values.database }}
  - name: BARDO_STORE
    valueFrom:
      secretKeyRef: {name: {{ .existingSecret | default $own | quote }}, key: {{ .urlKey | quote }}}
  {{- if .passwordKey }}
  - name: PGPASSWORD
    valueFrom:
      secretKeyRef: {name: {{ .existingSecret | quote }}, key: {{ .passwordKey | quote }}}
  {{- end }}
  {{- if .caSecret }}
  - {name: PGSSLROOTCERT, value: /etc/bardo/database-ca/ca.crt}
  {{- end }}
  {{- end }}
  {{- range $role, $variable := dict "game" "BARDO_TOKEN" "admin" "BARDO_ADMIN_TOKEN" "viewer" "BARDO_VIEWER_TOKEN" }}
  - name: {{ $variable }}
    valueFrom:
      secretKeyRef:
        name: {{ $.Values.tokens.existingSecret | default $own | quote }}
        key: {{ $role }}
        optional: {{ ne $role "game" }}
  {{- end }}
  {{- with .Values.extraEnv }}{{ toYaml . | nindent 2 }}{{ end }}
ports:
  - {name: bardo, containerPort: {{ .Values.listen.port }}}
startupProbe:
  httpGet: {path: /livez, port: bardo, scheme: {{ $scheme }}}
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: {{ div (add1 .Values.startupSeconds) 2 }}
# Not /healthz: a restart mends neither the database nor one stalled world.
livenessProbe:
  httpGet: {path: /livez, port: bardo, scheme: {{ $scheme }}}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: bardo, scheme: {{ $scheme }}}
  periodSeconds: 3
  timeoutSeconds: 3
  failureThreshold: 3
{{- if .Values.preStopSeconds }}
lifecycle:
  preStop:
    sleep: {seconds: {{ .Values.preStopSeconds }}}
{{- end }}
volumeMounts:
  - {name: cache, mountPath: /var/cache/bardo, subPath: private}
  - {name: tmp, mountPath: /tmp}
  - {name: revoked, mountPath: /etc/bardo/revoked, readOnly: true}
  - {name: worlds, mountPath: /etc/bardo/worlds, readOnly: true}
  {{- if .Values.mods.pull }}
  - {name: pulled, mountPath: /etc/bardo/worlds/pulled, readOnly: true}
  {{- end }}
  {{- if .Values.mods.volume }}
  - {name: mods, mountPath: /etc/bardo/worlds/volume, readOnly: true}
  {{- end }}
  {{- if .Values.tls.existingSecret }}
  - {name: tls, mountPath: /etc/bardo/tls, readOnly: true}
  {{- end }}
  {{- if .Values.database.caSecret }}
  - {name: database-ca, mountPath: /etc/bardo/database-ca, readOnly: true}
  {{- end }}
{{- end }}
