spinseek_module(gpu spinseek_backend)
