// BOINC's headers include this one of Apple's, and use nothing of it.
#pragma once
