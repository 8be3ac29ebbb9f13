// share_file FILE NAME COMMAND: runs the command line while the file is shared memory of that name.
// BOINC's Windows API talks through such memory, and a test outside Wine can then map the file.
#include <windows.h>

#include <cstdio>

int main(int argc, char** argv) {
  constexpr int kFailure = 99;
  if (argc != 4) {
    std::fputs("usage: share_file FILE NAME COMMAND\n", stderr);
    return kFailure;
  }
  HANDLE file = CreateFileA(argv[1], GENERIC_READ | GENERIC_WRITE,
                            FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0, nullptr);
  STARTUPINFOA start{};
  start.cb = sizeof start;
  PROCESS_INFORMATION child{};
  DWORD status = 0;
  if (file == INVALID_HANDLE_VALUE ||
      CreateFileMappingA(file, nullptr, PAGE_READWRITE, 0, 0, argv[2]) == nullptr ||
      !CreateProcessA(nullptr, argv[3], nullptr, nullptr, FALSE, 0, nullptr, nullptr, &start,
                      &child) ||
      WaitForSingleObject(child.hProcess, INFINITE) != WAIT_OBJECT_0 ||
      !GetExitCodeProcess(child.hProcess, &status)) {
    std::fprintf(stderr, "share_file: error %lu\n", GetLastError());
    return kFailure;
  }
  return static_cast<int>(status);
}
