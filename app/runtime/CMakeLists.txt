spinseek_module(runtime fmt::fmt Threads::Threads)
