// A Vulkan loader that crashes or, if asked to, hangs as it is loaded.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void misbehave(void) {
  if (getenv("TIC_TEST_HANG")) pause();
  // Past a sanitizer's handler.
  signal(SIGSEGV, SIG_DFL);
  raise(SIGSEGV);
}
