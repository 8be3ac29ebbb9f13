// The linker sends here the calls that would need a glibc later than 2.34.
#include <sys/random.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>

extern "C" {

// The first version differs from that of glibc 2.35 only in how it reports an overflow.
double first_hypot(double x, double y);
__asm__(".symver first_hypot, hypot@GLIBC_2.2.5");

double __wrap_hypot(double x, double y) { return first_hypot(x, y); }

// It came with glibc 2.36, whose own also ends the process if the kernel gives nothing.
void __wrap_arc4random_buf(void* buffer, std::size_t bytes) {
  for (std::size_t filled = 0; filled < bytes;) {
    const ssize_t count = getrandom(static_cast<char*>(buffer) + filled, bytes - filled, 0);
    if (count < 0 && errno != EINTR) std::abort();
    if (count > 0) filled += count;
  }
}
}
