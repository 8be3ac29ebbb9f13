spinseek_module(gpu spinseek_search)
