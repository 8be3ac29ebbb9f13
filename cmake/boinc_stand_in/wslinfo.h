// Debian's BOINC headers lack this one too. Nothing of ours uses what it declares.
#pragma once

struct WSLS {};
