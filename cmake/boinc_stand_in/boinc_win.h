// Debian's BOINC headers lack this one. It gives the others what they need to compile for Windows.
#pragma once

#include <windows.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>
