pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET GLOBAL cfitsio)
spinseek_module(photons spinseek_timing PkgConfig::CFITSIO ZLIB::ZLIB)
