pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET GLOBAL cfitsio)
find_library(CSV_LIBRARY csv REQUIRED)
spinseek_module(table spinseek_timing PkgConfig::CFITSIO ZLIB::ZLIB ${CSV_LIBRARY})
