// Enough JSON to read settings and `data` and to write them. The host passes only valid JSON, so
// the readers do not validate; on other text they stop at its end.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bardo_internal.h"

const char *bardo_format(const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = vsnprintf(NULL, 0, format, values);
  va_end(values);
  if (length < 0) return "";
  char *text = bardo_scratch((size_t)length);
  va_start(values, format);
  (void)vsnprintf(text, (size_t)length + 1, format, values);
  va_end(values);
  return text;
}

const char *bardo_json_quote(const char *text) {
  if (!text) return "null";
  char *quoted = bardo_scratch(strlen(text) * strlen("\\u0000") + 2);
  char *out = quoted;
  *out++ = '"';
  for (; *text; text++) {
    if ((unsigned char)*text < ' ') {
      out += sprintf(out, "\\u%04x", (unsigned)*text);
      continue;
    }
    if (*text == '"' || *text == '\\') *out++ = '\\';
    *out++ = *text;
  }
  *out = '"';
  return quoted;
}

static const char *skip_space(const char *at) {
  while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n') at++;
  return at;
}

// From an opening quote to the closing one.
static const char *string_end(const char *at) {
  for (at++; *at && *at != '"'; at++) {
    if (*at == '\\' && at[1]) at++;
  }
  return at;
}

// From a key or value to the punctuation that ends it.
static const char *value_end(const char *at) {
  for (size_t depth = 0; *at && (depth > 0 || !strchr(",:]}", *at)); at++) {
    if (*at == '"') at = string_end(at);
    if (!*at) break;
    if (*at == '[' || *at == '{') depth++;
    if (*at == ']' || *at == '}') depth--;
  }
  return at;
}

static const char *copy_value(const char *at) {
  at = skip_space(at);
  size_t length = (size_t)(value_end(at) - at);
  return length > 0 ? memcpy(bardo_scratch(length), at, length) : NULL;
}

const char *bardo_json_field(const char *json, const char *name) {
  const char *at = skip_space(json ? json : "");
  if (*at != '{') return NULL;
  do {
    const char *key = bardo_json_text(at + 1, NULL);
    at = value_end(at + 1);
    if (!key || *at != ':') return NULL;
    if (strcmp(key, name) == 0) return copy_value(at + 1);
    at = value_end(at + 1);
  } while (*at == ',');
  return NULL;
}

// Where the last item was found, so that a loop over a long list reads it once. Short lists leave
// it alone, so they can be read inside that loop.
static struct {
  const char *list, *at;
  size_t index;
  bool is_constant;  // The author's own text may change between two calls.
} bookmark;
enum { SHORT_LIST = 16 };

void bardo_json_end_call(void) { bookmark.list = NULL; }

const char *bardo_json_item(const char *json, size_t index) {
  const char *at = skip_space(json ? json : "");
  if (*at != '[') return NULL;
  size_t reached = 0;
  if (json == bookmark.list && bookmark.is_constant && index >= bookmark.index) {
    at = bookmark.at;
    reached = bookmark.index;
  }
  for (; reached < index; reached++) {
    at = value_end(at + 1);
    if (*at != ',') return NULL;
  }
  if (index >= SHORT_LIST) {
    if (json != bookmark.list) bookmark.is_constant = bardo_is_scratch(json);
    bookmark.list = json;
    bookmark.at = at;
    bookmark.index = index;
  }
  return copy_value(at + 1);
}

double bardo_json_number(const char *json, double fallback) {
  const char *at = skip_space(json ? json : "");
  return *at == '-' || (*at >= '0' && *at <= '9') ? strtod(at, NULL) : fallback;
}

bool bardo_json_bool(const char *json, bool fallback) {
  const char *at = skip_space(json ? json : "");
  return *at == 't' || (*at != 'f' && fallback);
}

// The code unit of a `\u` escape, or 0 if there is none at `at`.
static uint32_t code_unit(const char *at) {
  if (strncmp(at, "\\u", 2) != 0 || strspn(at + 2, "0123456789abcdefABCDEF") < 4) return 0;
  return (uint32_t)strtoul((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
}

static char *put_utf8(char *out, uint32_t code) {
  static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = (char)(lead[more] | code >> (6 * more));
  while (more-- > 0) *out++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
  return out;
}

// Reads the escape at `*at`. A NUL, which C text cannot hold, and half a pair become U+FFFD.
static uint32_t read_escape(const char **at) {
  static const char letters[] = "bfnrt";
  char letter = (*at)[1];
  if (letter != 'u') {
    const char *known = strchr(letters, letter);
    *at += 2;
    return (uint8_t)(known ? "\b\f\n\r\t"[known - letters] : letter);
  }
  uint32_t code = code_unit(*at);
  *at += strnlen(*at, 6);
  uint32_t low = code >> 10 == 0xd800 >> 10 ? code_unit(*at) : 0;
  if (low >> 10 == 0xdc00 >> 10) {
    *at += 6;
    return 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
  }
  return code == 0 || code >> 11 == 0xd800 >> 11 ? 0xfffd : code;
}

const char *bardo_json_text(const char *json, const char *fallback) {
  const char *at = skip_space(json ? json : "");
  const char *end = *at == '"' ? string_end(at) : at;
  if (*end != '"') return fallback;
  char *text = bardo_scratch((size_t)(end - at) + 2);
  char *out = text;
  for (at++; at < end;) {
    if (*at == '\\') {
      out = put_utf8(out, read_escape(&at));
    } else {
      *out++ = *at++;
    }
  }
  return text;
}
