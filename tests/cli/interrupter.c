// Preloaded, this counts a program's changes to folders and interrupts one. TIC_INTERRUPT is "COUNT SIGNAL",
// where signal 0 fails the call as a full disk would.
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int may_go_on(void) {
  static long changes = 0;
  char* rest = NULL;
  if (++changes != strtol(getenv("TIC_INTERRUPT"), &rest, 10)) return 1;
  const int signal = (int)strtol(rest, NULL, 10);
  if (signal != 0) return raise(signal) == 0;
  errno = ENOSPC;
  return 0;
}

#define COUNTED(name, ...) (may_go_on() ? ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))(__VA_ARGS__) : -1)

int mkdir(const char* path, mode_t mode) { return COUNTED(mkdir, path, mode); }
int rename(const char* from, const char* to) { return COUNTED(rename, from, to); }
int remove(const char* path) { return COUNTED(remove, path); }
int rmdir(const char* path) { return COUNTED(rmdir, path); }
int unlinkat(int folder, const char* path, int flags) { return COUNTED(unlinkat, folder, path, flags); }
