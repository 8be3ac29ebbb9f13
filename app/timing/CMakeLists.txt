pkg_check_modules(ERFA REQUIRED IMPORTED_TARGET GLOBAL erfa)
spinseek_module(timing spinseek_base PkgConfig::ERFA)
