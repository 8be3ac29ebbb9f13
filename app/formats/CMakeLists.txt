spinseek_module(formats spinseek_runtime ZLIB::ZLIB)
