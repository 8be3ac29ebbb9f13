// BOINC's headers include this one of Apple's, for a type that nothing of ours uses.
#pragma once

using NXEventHandle = unsigned;
