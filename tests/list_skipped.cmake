# CTest runs this after the tests. It prints the file LISTING, which they wrote.
if(EXISTS ${LISTING})
  file(READ ${LISTING} cases)
  string(STRIP "${cases}" cases)
  string(REPLACE "\n" "\n\t" cases "${cases}")
  message("\nThese cases were skipped, in files whose other cases passed:\n\t${cases}")
endif()
