spinseek_module(task spinseek_unit)
