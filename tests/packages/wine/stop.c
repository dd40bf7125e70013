// `stop EVENT COMMAND` runs the command, and gives it a console event once a line has been typed.
// No program can raise a close, a logoff or a shutdown by name, so this delivers each as Windows
// does: on a new thread of the child's, which starts at CtrlRoutine.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { BROKEN = 99 };

int main(int count, char **words) {
  // The child gets an input that never ends.
  HANDLE input = NULL;
  HANDLE held = NULL;
  SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
  if (count != 3 || !CreatePipe(&input, &held, &inherited, 0)) return BROKEN;
  STARTUPINFOA streams = {.cb = sizeof streams,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  if (!CreateProcessA(NULL, words[2], NULL, NULL, TRUE, 0, NULL, NULL, &streams, &child)) {
    return BROKEN;
  }

  // Lines that start with a brace are the child's.
  char line[256];
  DWORD written = 0;
  while (fgets(line, sizeof line, stdin) && line[0] == '{') {
    WriteFile(held, line, lstrlenA(line), &written, NULL);
  }
  union {
    FARPROC found;
    LPTHREAD_START_ROUTINE start;
  } routine = {GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine")};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the routine takes its number as a pointer.
  void *event = (void *)(uintptr_t)strtoul(words[1], NULL, 10);
  if (!routine.found ||
      !CreateRemoteThread(child.hProcess, NULL, 0, routine.start, event, 0, NULL)) {
    TerminateProcess(child.hProcess, BROKEN);
  }
  DWORD status = BROKEN;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  return (int)status;
}
