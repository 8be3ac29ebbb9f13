spinseek_module(base fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
