spinseek_module(runtime fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
