{{/* Names every mistake at once. The schema could check some of these, but would print the secret. */}}
{{- define "bardo.check" -}}
{{- $wrong := list -}}
{{- if not .Values.image.repository -}}
  {{- $wrong = append $wrong "image.repository is missing: build the image with deploy/image or deploy/Containerfile, push it, and say where" -}}
{{- end -}}

{{- with .Values.database -}}
  {{- if eq (empty .url) (empty .existingSecret) -}}
    {{- $wrong = append $wrong "set either database.url to postgres://USER:PASSWORD@HOST/DATABASE, or database.existingSecret to a secret with that under the key `url`" -}}
  {{- else if and .url (not (regexMatch "(?i)^\\s*(jdbc:)?postgres" .url)) -}}
    {{- $wrong = append $wrong "database.url must start with postgres://" -}}
  {{- else if and .url .passwordKey -}}
    {{- $wrong = append $wrong "database.passwordKey is a key of database.existingSecret: with database.url, put the password in the URL" -}}
  {{- end -}}
{{- end -}}

{{- with .Values.tokens -}}
  {{- $given := compact (list (trim .game) (trim .admin) (trim .viewer)) -}}
  {{- if and .existingSecret $given -}}
    {{- $wrong = append $wrong "tokens.existingSecret holds all the tokens: leave out tokens.game, tokens.admin and tokens.viewer" -}}
  {{- else if not (or .existingSecret .game) -}}
    {{- $wrong = append $wrong "set either tokens.game to the output of `openssl rand -hex 32`, or tokens.existingSecret to a secret with that under the key `game`" -}}
  {{- else if ne (len $given) (len (uniq $given)) -}}
    {{- $wrong = append $wrong "two of tokens.game, tokens.admin and tokens.viewer are the same: make one for each" -}}
  {{- end -}}
  {{- range $role, $token := pick . "game" "admin" "viewer" -}}
    {{- if and $token (or (not (regexMatch "^\\x{feff}?\\s*[!-~]{16,}\\s*$" $token)) (gt (len (trim $token)) 1024)) -}}
      {{- $wrong = append $wrong (printf "tokens.%s must be 16 to 1024 ASCII characters with no space: make one with `openssl rand -hex 32`" $role) -}}
    {{- end -}}
  {{- end -}}
  {{- range $index, $id := .revoked -}}
    {{- if not (regexMatch "^[0-9a-fA-F]{16}$" $id) -}}
      {{- $wrong = append $wrong (printf "tokens.revoked[%d] must be a token's id: its part of 16 hex digits" $index) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- range $name, $_ := .Values.worlds -}}
  {{- if not (regexMatch "^[-_A-Za-z0-9]{1,64}$" $name) -}}
    {{- $wrong = append $wrong (printf "worlds: %q is no world's name: use up to 64 ASCII letters, digits, - and _" $name) -}}
  {{- end -}}
{{- end -}}
{{- range $name, $_ := .Values.mods.scripts -}}
  {{- if not (regexMatch "^[_A-Za-z0-9][-._A-Za-z0-9]*\\.lua$" $name) -}}
    {{- $wrong = append $wrong (printf "mods.scripts: %q must be a file's name that ends in .lua" $name) -}}
  {{- end -}}
{{- end -}}
{{- $files := list -}}
{{- range .Values.mods.pull -}}
  {{- if not (regexMatch "[:@][^/]+$" .reference) -}}
    {{- $wrong = append $wrong (printf "mods.pull: give %s a tag or a digest, or each new pod could change the worlds' code" .reference) -}}
  {{- end -}}
  {{- if has .file $files -}}
    {{- $wrong = append $wrong (printf "mods.pull: two mods have the file %s: rename one" .file) -}}
  {{- end -}}
  {{- $files = append $files .file -}}
{{- end -}}

{{- if $wrong -}}
  {{- fail (printf "\n\nMend these values (see docs/kubernetes.md):\n- %s" (join "\n- " $wrong)) -}}
{{- end -}}
{{- end }}
