spinseek_module(task spinseek_search)
