spinseek_module(base fmt::fmt ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
