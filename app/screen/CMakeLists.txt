spinseek_module(screen spinseek_space ZLIB::ZLIB)
