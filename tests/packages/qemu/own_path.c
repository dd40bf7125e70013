// Bardo starts itself to compile a mod, and an x86-64 kernel cannot start an Arm program.
// Preloaded, this gives as the program's own path that of WRAPPER, a script that starts it under
// qemu.

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ssize_t readlink(const char *path, char *buffer, size_t size) {
  const char *wrapper = getenv("WRAPPER");
  if (!wrapper || strcmp(path, "/proc/self/exe") != 0) {
    return readlinkat(AT_FDCWD, path, buffer, size);
  }
  size_t length = strnlen(wrapper, size);
  memcpy(buffer, wrapper, length);
  return (ssize_t)length;
}
