# Joins the FILES into one OpenCL C text, and writes OUTPUT: C++ that defines FUNCTION().
set(text "")
foreach(file ${FILES})
  file(READ ${ROOT}/${file} part)
  # Each file's own includes come before it in FILES.
  string(REGEX REPLACE "#(pragma once|include \"[^\n]*)" "" part "${part}")
  string(APPEND text "R\"source(#line 1 \"${file}\"\n${part})source\"\n")
endforeach()
# It may be one string of over 64 KiB, which gcc and clang both take.
file(
  WRITE ${OUTPUT}
  "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
  "#include <string_view>\n"
  "namespace spinseek::opencl {\n"
  "std::string_view ${FUNCTION}() {\n  return ${text};\n}\n"
  "}\n")
